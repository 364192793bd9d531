#include <wavecert/compare/theory.h>

#include "theory/a_priori.h"
#include "theory/sobolev_norms.h"

#include <wavecert/params/regularity.h>

#include <fmt/format.h>

namespace wavecert::compare {
namespace paper {
namespace {

/// The norms of u, if they could be had, and a sentence on where they come from.
struct NormSource {
  std::optional<SolutionNorms> norms;
  std::string note;
};

NormSource no_norms(const std::string& why) {
  return {std::nullopt, fmt::format("The residual bounds need Sobolev norms of u, and {}. Give the four Solution "
                                    "norms in subsection Theory.",
                                    why)};
}

/// The user's norms, completed from `estimate`.
NormSource complete_norms(const TheoryOptions& options, const SobolevNorms& estimate, std::string note) {
  SolutionNorms norms;
  norms.l2 = options.l2_norm.value_or(estimate.seminorms[0]);
  norms.h2 = options.h2_norm.value_or(std::sqrt(estimate.seminorms.head(3).square().sum()));
  norms.top_seminorm = options.top_seminorm.value_or(estimate.seminorms[estimate.seminorms.size() - 1]);
  for (unsigned l = 0; l < norms.suprema.size(); ++l)
    norms.suprema[l] = options.w2_infinity_norm.value_or(estimate.suprema.head(l + 1).maxCoeff<Eigen::PropagateNaN>());
  if (!std::isfinite(norms.l2 + norms.h2 + norms.top_seminorm + norms.suprema[2]))
    return no_norms("their estimate is not finite");
  return {norms, std::move(note)};
}

NormSource solution_norms(const Parameters& parameters, const Inputs& inputs) {
  const Problem& problem = parameters.problem;
  const TheoryOptions& options = parameters.theory;
  if (options.l2_norm && options.h2_norm && options.top_seminorm && options.w2_infinity_norm)
    return complete_norms(options, {Array::Zero(3), Array::Zero(3)}, "The norms of u are those of subsection Theory.");

  const unsigned order = options.top_seminorm ? 2 : options.regularity + 1;
  if (order > 8)
    return no_norms("derivatives beyond order 8 are not estimated");
  if (const Regularity regularity = data_regularity(problem); !regularity.cause.empty())
    return no_norms("the solution has limited smoothness: " + regularity.cause);
  if (parameters.exact_solution)
    return complete_norms(options, sobolev_norms(problem, *parameters.exact_solution, order),
                          "Norms of u that were not given are numerically evaluated from the exact solution.");
  if (problem.dimension() > 3)
    return no_norms("there is no reference in more than three dimensions");

  auto reference = inputs.reference;
  try {
    if (!reference)
      reference = fem::solve(problem, parameters.reference, inputs.monitor);
  } catch (const Interrupted&) {
    throw;
  } catch (const ComputationError& failure) {
    return no_norms(fmt::format("the reference failed ({})", failure.what()));
  }
  return complete_norms(options, sobolev_norms(problem, *reference, order),
                        "Norms of u that were not given are rough estimates, from differences of the reference.");
}

std::vector<Statement> lemmas_for(const Parameters& parameters, const pinn::Network* network) {
  if (network && network->perceptron()) {
    auto statements = network_statements(architecture_of(*network->perceptron()));
    statements.front().notes.emplace_back("For the model's plain network, without its constraints.");
    return statements;
  }
  const auto& requested = parameters.network.hidden_layers;
  const std::vector<unsigned> widths = requested.empty() ? std::vector{80U, 80U} : requested;
  auto statements = network_statements(architecture_of(parameters.problem.dimension(), widths,
                                                       parameters.network.activation.value_or(Activation::tanh),
                                                       parameters.theory.weight_bound));
  if (!network) {
    statements.front().notes.push_back(fmt::format("For hidden layers of {}, as in {}.", fmt::join(widths, ", "),
                                                   requested.empty() ? "the paper" : "subsection Network"));
    return statements;
  }
  for (Statement& statement : statements)
    statement = {statement.key, statement.title, {}, {"The model is no plain multilayer network."}};
  return statements;
}

/// A pointer to the entry with that key, or null.
template <class Entry>
const Entry* find_by_key(const std::vector<Entry>& entries, const std::string& key) {
  const auto found = std::ranges::find(entries, key, &Entry::key);
  return found == entries.end() ? nullptr : &*found;
}

} // namespace
} // namespace paper

const Quantity* Statement::quantity(const std::string& name) const {
  return paper::find_by_key(quantities, name);
}

const Statement* TheoryResults::statement(const std::string& key) const {
  return paper::find_by_key(statements, key);
}

TheoryResults theory(const Parameters& parameters, const Inputs& inputs) {
  // First, since it may refuse the input, and the norms may take a solve.
  Statement sizes = paper::theorem_4_9(parameters);
  const auto [norms, note] = paper::solution_norms(parameters, inputs);

  TheoryResults results{parameters.problem, check_assumptions(parameters.problem),
                        paper::approximation_statements(parameters, norms)};
  auto& notes = results.statements.front().notes;
  notes.push_back(note);
  notes.push_back(fmt::format("The theorem needs u in H{}, and takes the norms of u for those of its extension to a "
                              "larger box.",
                              parameters.theory.regularity + 1));
  results.statements.push_back(std::move(sizes));
  for (Statement& lemma : paper::lemmas_for(parameters, inputs.network.get()))
    results.statements.push_back(std::move(lemma));
  return results;
}

} // namespace wavecert::compare
