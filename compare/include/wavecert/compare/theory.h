#pragma once

#include <wavecert/compare/verify.h>

namespace wavecert::compare {

/// A number ≥ 0 that may overflow a double.
struct Quantity {
  std::string key;             ///< in results.json
  std::optional<double> value; ///< absent if it overflows
  double log10 = 0;
};

/// The numbers of one theorem, corollary or lemma.
struct Statement {
  std::string key;   ///< in results.json, such as "theorem_4_1"
  std::string title; ///< for people
  std::vector<Quantity> quantities = {};
  /// What the numbers assume, and which of them could not be had, in sentences.
  std::vector<std::string> notes = {};

  /// Null if there is no quantity with that key.
  const Quantity* quantity(const std::string& name) const;
};

struct TheoryResults {
  Problem problem;
  std::vector<Assumption> assumptions;
  std::vector<Statement> statements;

  /// Null if there is no statement with that key.
  const Statement* statement(const std::string& key) const;
};

/// Checks the paper's assumptions and evaluates its a-priori results. Norms of u that the Theory section leaves open
/// come from the exact solution, from `inputs.reference`, or from a reference that is computed for them.
/// An assumption that fails is a finding, not a failed check.
TheoryResults theory(const Parameters& parameters, const Inputs& inputs = {});

/// The text of results.json.
std::string theory_json(const TheoryResults& results);

std::string theory_summary(const TheoryResults& results);

} // namespace wavecert::compare
