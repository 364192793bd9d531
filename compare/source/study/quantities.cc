#include "study/quantities.h"

#include "norms/residual_table.h"

namespace wavecert::compare::studies {
namespace {

void add_residuals(Quantities& quantities, const std::string& prefix, const Residuals& residuals) {
  for (const norms::ResidualKind& each : norms::residual_kinds)
    quantities[prefix + each.key] = residuals.*each.norm;
}

void add_training(StudyRun& run, const Results& results, const pinn::TrainingSummary& training, bool on_whole_rule) {
  run.quantities["training.iterations"] = training.iterations;
  run.quantities["training.evaluations"] = training.evaluations;
  run.quantities["training.points"] = static_cast<double>(training.points);
  if (training.history.empty())
    return;
  run.quantities["training.error"] = training.history.back().residual;
  // After a resumption only the history counts the time before it.
  run.seconds["training"] = std::max(results.seconds.training.value_or(0), training.history.back().seconds);
  if (on_whole_rule)
    add_residuals(
        run.quantities, "training.residuals.",
        norms::residuals_on_rule(results.problem, *results.network, training.quadrature, training.points_per_axis));
}

void add_bound(StudyRun& run, const Results& results, const NamedBound& named) {
  const Bound& bound = named.bound;
  run.bounds.push_back({named.key, named.title, name(bound.status), name(bound.evidence)});
  if (!bound.log10)
    return;
  const std::string prefix = "bounds." + named.key;
  run.quantities[prefix + ".log10"] = *bound.log10;
  run.quantities[prefix + ".value"] = bound.value().value_or(NAN);
  if (results.error)
    run.quantities[prefix + ".ratio"] = bound.value().value_or(NAN) / results.error->h1_l2;
}

} // namespace

StudyRun summarise(const Results& results, const Parameters& parameters) {
  StudyRun run;
  run.completed = true;
  run.verdict = results.verdict();
  for (const Check& check : results.checks)
    if (check.verdict != Verdict::ok)
      run.message += (run.message.empty() ? "" : " ") + check.message;

  Quantities& quantities = run.quantities;
  if (const auto& error = results.error)
    quantities = {{"error.l2", error->l2},
                  {"error.h1_l2", error->h1_l2},
                  {"error.relative_l2", error->l2 / error->solution_l2},
                  {"error.relative_h1_l2", error->h1_l2 / error->solution_h1_l2},
                  {"solution.h1_l2", error->solution_h1_l2}};
  if (results.enclosure)
    quantities.insert({{"enclosure.lower", results.enclosure->lower}, {"enclosure.upper", results.enclosure->upper}});
  if (results.residuals)
    add_residuals(quantities, "residuals.", *results.residuals);
  if (results.reference)
    quantities.insert({{"reference.error_estimate", results.reference->summary().error_estimate},
                       {"reference.unknowns", static_cast<double>(results.reference->summary().unknowns)}});
  if (results.reference_bound)
    quantities["reference.bound"] = results.reference_bound->value().value_or(NAN);
  if (results.training) // automatic training points may be only some of a rule's
    add_training(run, results, *results.training, parameters.training.points_per_axis.has_value());
  for (const NamedBound& each : results.bounds)
    add_bound(run, results, each);
  std::erase_if(quantities, [](const auto& each) { return !std::isfinite(each.second); });

  if (parameters.study.command == StudyCommand::solve && results.seconds.reference)
    run.seconds["reference"] = *results.seconds.reference;
  if (results.seconds.comparison)
    run.seconds["comparison"] = *results.seconds.comparison;
  return run;
}

} // namespace wavecert::compare::studies
