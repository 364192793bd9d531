#include "training/schedule.h"

namespace wavecert::pinn::fitting {
namespace {

constexpr Index points_per_parameter = 4;
constexpr Index most_grown_parameters = 6000;
constexpr Index most_grown_points = 500000;

/// Without these, the defaults decide how long training goes on.
bool has_own_end(const TrainingOptions& options) {
  return options.iterations || options.work_limit || options.tolerance || options.target_error;
}

double relative_residual(const Plan& plan, const TrainingStep& step) {
  return std::max(step.unseen_residual.value_or(0), step.residual) / plan.scales.residual;
}

/// In floating-point operations.
double work_limit(const Plan& plan, const State& state) {
  const TrainingOptions& options = plan.options;
  if (options.work_limit)
    return 1e12 * *options.work_limit;
  if (options.iterations || !plan.is_gauss_newton())
    return std::numeric_limits<double>::infinity();
  if (has_own_end(options))
    return 6e13;
  // A network that is still poor gets more.
  return relative_residual(plan, state.history.back()) < 1e-4 ? 1e12 : 4e12;
}

/// Whether the last `steps` iterations all belong to this stage, and left more than `fraction` of the residual.
bool has_slowed(const State& state, unsigned steps, double fraction) {
  return state.iteration() > state.stage.start + steps &&
         state.history.back().residual > fraction * state.history[state.iteration() - steps].residual;
}

bool is_overfitted(const State& state) {
  const TrainingStep& step = state.history.back();
  return step.iteration > state.stage.start && step.unseen_residual > 1.5 * step.residual;
}

} // namespace

Stage first_stage(const Plan& plan) {
  const std::vector<unsigned> widths = plan.first_widths();
  const Index for_data = std::lround(std::min(plan.scales.least_points.prod(), 20000.0));
  return {widths, std::max(for_data, points_per_parameter * std::clamp<Index>(plan.size_of(widths), 128, 1500)), 0};
}

std::optional<Stage> next_stage(const Plan& plan, const State& state) {
  const Stage& stage = state.stage;
  if (!plan.options.points_per_axis && is_overfitted(state) && stage.points < most_grown_points &&
      stage.points < 16 * points_per_parameter * std::max<Index>(plan.size_of(stage.widths), 128))
    return Stage{stage.widths, stage.points * 3 / 2, state.iteration()};
  if (!plan.network.hidden_layers.empty() || !plan.is_gauss_newton() || !(state.is_stuck || has_slowed(state, 6, 0.7)))
    return std::nullopt;

  Stage wider{stage.widths, 0, state.iteration()};
  for (unsigned& width : wider.widths)
    width = 2 * ((width * 135 + 100) / 200);
  const Index size = plan.size_of(wider.widths);
  wider.points = std::max(stage.points, points_per_parameter * size);
  // A wider network pays only if it has the points that pin it down, and the work for some steps is left.
  const double points = plan.interior_points(wider.points);
  const double step_cost = 1.5 * points * static_cast<double>(size * size);
  if (size > most_grown_parameters || points < static_cast<double>(2 * size) ||
      state.operations + 12 * step_cost > work_limit(plan, state))
    return std::nullopt;
  return wider;
}

std::optional<std::string> reason_to_stop(const Plan& plan, const State& state) {
  const TrainingOptions& options = plan.options;
  const TrainingStep& step = state.history.back();
  if (step.unseen_residual &&
      relative_residual(plan, step) <= options.tolerance.value_or(has_own_end(options) ? 0 : 4e-7))
    return "the residual met the tolerance";
  if (step.iteration >= options.iterations.value_or(plan.is_gauss_newton() || options.work_limit ? 100000000 : 5000))
    return "the iteration limit was reached";
  // A large network of the user's gets some steps, whatever they cost.
  if (state.operations >= work_limit(plan, state) && (options.work_limit || step.iteration >= 30))
    return "the work limit was reached";
  const bool has_stalled = !options.iterations && plan.is_gauss_newton() && has_slowed(state, 30, 0.97);
  if ((state.is_stuck || has_stalled) && !next_stage(plan, state))
    return "the residual stopped falling";
  return std::nullopt;
}

bool is_watched(const Plan& plan, unsigned iteration) {
  return plan.is_gauss_newton() || iteration % 25 == 0;
}

} // namespace wavecert::pinn::fitting
