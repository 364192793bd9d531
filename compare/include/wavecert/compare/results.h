#pragma once

#include <wavecert/compare/assumptions.h>
#include <wavecert/compare/norms.h>
#include <wavecert/fem/reference.h>
#include <wavecert/pinn/training.h>

namespace wavecert::compare {

enum class Verdict : std::uint8_t { ok, failed, inconclusive };

/// δ: how far the solution that errors are measured against may be from the true one, in H¹(0,T;L²).
struct Uncertainty {
  double value = 0;
  std::string source; ///< "certified", "estimated" or "exact solution"
};

/// The true H¹(0,T;L²) error lies between these.
struct Enclosure {
  double lower = 0, upper = 0;
};

struct NamedBound {
  std::string key;   ///< in results.json, such as "theorem_4_6"
  std::string title; ///< for people
  Bound bound;
};

/// One thing that could pass or fail: a bound, a gate, the reference's tolerance.
struct Check {
  std::string name;
  Verdict verdict = Verdict::ok;
  std::string message;
};

struct Seconds {
  std::optional<double> reference, training, comparison;
};

/// What a command computed; the other parts are empty.
struct Results {
  Problem problem;
  std::shared_ptr<const fem::Reference> reference;
  std::shared_ptr<const pinn::Network> network;
  /// The files that those two were read from, under "reference" and "model". The caller fills this in.
  std::map<std::string, std::string> input_files;
  /// What `error` is measured against: the reference or, in 4 and 5 dimensions, the exact solution.
  std::shared_ptr<const Field> solution;
  std::optional<pinn::TrainingSummary> training;

  std::optional<ErrorNorms> error;
  std::optional<ErrorNorms> exact_error;           ///< of the network, against the exact solution
  std::optional<ErrorNorms> reference_exact_error; ///< of the reference, against the exact solution
  std::optional<Residuals> residuals;
  std::optional<Bound> reference_bound;
  std::optional<Uncertainty> uncertainty;
  std::optional<Enclosure> enclosure;
  std::vector<NamedBound> bounds;
  std::vector<Assumption> assumptions;
  /// Where the error comes from, and what could not be had, in sentences.
  std::vector<std::string> diagnosis;
  std::vector<Check> checks;
  Seconds seconds;

  /// The worst of the checks.
  Verdict verdict() const;
  /// Null if there is no bound with that key.
  const Bound* bound(const std::string& key) const;
};

const char* name(Verdict verdict);

/// The text of results.json.
std::string results_json(const Results& results);

/// The first sentences of the summary: the error, then the verdict.
std::vector<std::string> headline(const Results& results);

/// One screen, in plain words.
std::string summary(const Results& results);

} // namespace wavecert::compare
