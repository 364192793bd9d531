#include "equation/wave_system.h"
#include "result/solution.h"
#include "solver/planner.h"

#include <fmt/core.h>

namespace wavecert::fem {
namespace {

/// Shorter steps no longer move the failure, so the steps are not its cause.
bool is_same_failure(const StepFailure& earlier, const StepFailure& later) {
  return std::abs(later.time - earlier.time) <= 0.005 * later.time;
}

[[noreturn]] void explain(const StepFailure& failure, const std::optional<StepFailure>& first, bool steps_are_fixed) {
  const std::string advice =
      steps_are_fixed ? " If it should not, raise Reference/Time steps or leave it at auto." : "";
  if (first && failure.magnitude > 2 * first->magnitude && first->magnitude > 0 && failure.time > first->time / 2)
    throw ComputationError(fmt::format(
        "The solution blows up near t = {:.3g}: |u| reaches {:.2g}, and shorter steps only follow it higher. "
        "Choose an earlier Problem/End time, or check the sign of Problem/Nonlinearity.",
        failure.time, failure.magnitude));
  if (failure.outcome == NewtonResult::Outcome::not_finite)
    throw ComputationError(fmt::format(
        "The reference is not finite (NaN or overflow) at t = {:.3g}. Most likely a formula is undefined there, such "
        "as Problem/Nonlinearity at the values that u takes, or the solution blows up.{}",
        failure.time, advice));
  throw ComputationError(fmt::format(
      "Newton's method diverges at t = {:.3g}, where |u| reaches {:.2g}. Most likely Problem/Nonlinearity jumps, or "
      "the solution blows up.{}",
      failure.time, failure.magnitude, advice));
}

Attempt attempt_until_stable(const Problem& problem, const DataEquations& data, Planner& planner,
                             const ReferenceOptions& options, const Monitor& monitor) {
  constexpr unsigned most_retries = 5;
  std::optional<StepFailure> first, last;
  for (unsigned retries = 0;; ++retries)
    try {
      return make_attempt(problem, data, planner.plan(), options, monitor);
    } catch (const StepFailure& failure) {
      if (failure.time == 0 || (retries > 1 && is_same_failure(*last, failure)) || retries == most_retries ||
          !planner.shorten_steps())
        explain(failure, first, options.time_steps.has_value());
      last = failure;
      first = first.value_or(failure);
    }
}

ReferenceSummary summarise(const Attempt& attempt, const Plan& plan, const ReferenceOptions& options) {
  const Space& space = attempt.trajectory.space;
  const Estimates& estimates = attempt.estimates;
  ReferenceSummary summary;
  summary.space_error_estimate = estimates.space;
  // Differences between runs cannot show the rounding that they share.
  summary.time_error_estimate = estimates.extrapolation + estimates.reconstruction + 1e-14 * estimates.norm;
  summary.error_estimate = summary.space_error_estimate + summary.time_error_estimate;
  summary.solution_norm = estimates.norm;
  summary.tolerance = options.tolerance;
  summary.degree = plan.degree;
  summary.cells_per_axis = space.cells_per_axis;
  summary.cells = static_cast<std::size_t>(space.partition->sum(space.cell_count()));
  summary.unknowns = space.partition->global_size();
  summary.time_steps = plan.steps;
  summary.extrapolation_levels = plan.levels;
  return summary;
}

bool meets_tolerance(const ReferenceSummary& summary) {
  return summary.error_estimate <= summary.tolerance * summary.solution_norm;
}

} // namespace

std::shared_ptr<const Reference> solve(const Problem& problem, const ReferenceOptions& options,
                                       const Monitor& monitor) {
  if (problem.dimension() > 3)
    throw InputError(fmt::format("Problem/Dimension is {}, but finite elements give a reference in 1 to 3 dimensions "
                                 "only. Use `train`, whose bound needs no reference.",
                                 problem.dimension()));
  const Regularity regularity = data_regularity(problem);
  Planner planner(problem, options, regularity);
  const DataEquations data = regularity.is_classical && planner.plan().levels > 1
                                 ? compatible_data(problem, planner.time_scale())
                                 : plain_data(problem);

  Trajectory best;
  ReferenceSummary summary;
  bool sees_data = true;
  for (bool is_first = true;; is_first = false) {
    Attempt attempt = attempt_until_stable(problem, data, planner, options, monitor);
    const ReferenceSummary latest = summarise(attempt, planner.plan(), options);
    monitor.report(fmt::format("reference: degree {}, {} cells, {} steps, {} levels: errors {:.1e} in space, {:.1e} in "
                               "time, {:.1e} between the steps",
                               latest.degree, latest.cells, latest.time_steps, latest.extrapolation_levels,
                               attempt.estimates.space, attempt.estimates.extrapolation,
                               attempt.estimates.reconstruction));
    // A coarse attempt may look better by having missed something, so only rounding can speak for it.
    if (is_first || latest.error_estimate < summary.error_estimate ||
        latest.error_estimate > 1e-9 * latest.solution_norm) {
      best = std::move(attempt.trajectory);
      summary = latest;
      sees_data = planner.sees_data(planner.plan());
    }
    if (meets_tolerance(summary) || !planner.refine(attempt.estimates))
      break;
  }

  if (!sees_data) {
    summary.shortfall = "Reference/Degree, Cells or Time steps fix a resolution too coarse to see the narrowest "
                        "feature of the data, so even the estimate may be too low";
    summary.error_estimate = std::max(summary.error_estimate, summary.solution_norm);
  } else if (!meets_tolerance(summary))
    summary.shortfall = regularity.cause + (regularity.cause.empty() ? "" : "; ") + planner.obstacle();
  return std::make_shared<Solution>(problem, std::move(best), std::move(summary));
}

} // namespace wavecert::fem
