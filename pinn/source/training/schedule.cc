#include "training/schedule.h"

namespace wavecert::pinn::fitting {
namespace {

constexpr Index points_per_parameter = 4;
constexpr Index most_grown_parameters = 6500;
constexpr Index most_grown_points = 500000;
const std::vector<unsigned> trial_widths{4, 4, 4, 4};

/// Whether the user says how far training goes. The automatic tolerance and work limit then give way.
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
  return state.stage.horizon == 1 && relative_residual(plan, state.history.back()) < 1e-4 ? 1e12 : 4e12;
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

/// The fraction of (0,T) in which the solution turns through a few radians.
double horizon_step(const Plan& plan) {
  return std::max(4 / (plan.scales.frequency * plan.problem.end_time), 0.02);
}

/// The stage with more neurons, if there are points to pin them down and the work for some steps is left.
std::optional<Stage> widened(const Plan& plan, const State& state, Stage stage) {
  if (!plan.network.hidden_layers.empty() || !plan.is_gauss_newton())
    return std::nullopt;
  for (unsigned& width : stage.widths)
    width = 2 * ((width * 135 + 100) / 200);
  const Index size = plan.size_of(stage.widths);
  stage.points = std::max(stage.points, points_per_parameter * size);
  const double points = plan.interior_points(stage.points);
  const double steps = 12 + 10 * (1 - stage.horizon) / horizon_step(plan);
  if (size > most_grown_parameters || points < static_cast<double>(2 * size) ||
      state.operations + steps * 1.5 * points * static_cast<double>(size * size) > work_limit(plan, state))
    return std::nullopt;
  return stage;
}

Stage opening_stage(const Plan& plan, const std::vector<unsigned>& widths) {
  const Index for_data = std::lround(std::min(plan.scales.least_points.prod(), 20000.0));
  const bool marches = plan.is_gauss_newton() && !plan.options.points_per_axis && horizon_step(plan) < 1.0 / 3;
  return {widths, std::max(for_data, points_per_parameter * std::clamp<Index>(plan.size_of(widths), 128, 1500)), 0,
          marches ? horizon_step(plan) : 1};
}

} // namespace

bool is_trial(const Plan& plan, const Stage& stage) {
  return plan.network.hidden_layers.empty() && stage.widths == trial_widths;
}

Stage first_stage(const Plan& plan) {
  const TrainingOptions& options = plan.options;
  const Stage trial = opening_stage(plan, trial_widths);
  const bool may_be_easy = plan.is_gauss_newton() && !plan.has_fronts && plan.problem.periodic_directions.empty() &&
                           trial.horizon == 1 && trial.points <= 2000;
  const bool is_planned = options.iterations || options.work_limit || options.points_per_axis;
  return may_be_easy && !is_planned && is_trial(plan, trial) ? trial : opening_stage(plan, plan.first_widths());
}

std::optional<Stage> next_stage(const Plan& plan, const State& state) {
  if (is_trial(plan, state.stage)) {
    if (!state.is_stuck && !is_overfitted(state) && !has_slowed(state, 6, 0.7))
      return std::nullopt;
    Stage fresh = opening_stage(plan, plan.first_widths());
    fresh.start = state.iteration();
    return fresh;
  }
  Stage stage = state.stage;
  stage.start = state.iteration();
  if (!plan.options.points_per_axis && is_overfitted(state) && stage.points < most_grown_points &&
      stage.points < 8 * points_per_parameter * std::max<Index>(plan.size_of(stage.widths), 128)) {
    stage.points += stage.points / 2;
    return stage;
  }
  // A front sharpens by many cheap steps rather than by more neurons.
  const unsigned patience = plan.has_fronts && stage.horizon == 1 ? 30 : 6;
  const bool is_slow = state.is_stuck || has_slowed(state, patience, 0.7);
  if (stage.horizon == 1)
    return is_slow ? widened(plan, state, stage) : std::nullopt;

  const bool is_fitted = state.iteration() > state.stage.start &&
                         relative_residual(plan, state.history.back()) < 3e-3 * std::sqrt(stage.horizon);
  if (!is_fitted && !is_slow)
    return std::nullopt;
  if (const std::optional<Stage> wider = is_fitted ? std::nullopt : widened(plan, state, stage))
    return wider;
  stage.horizon = std::min(1.0, stage.horizon + horizon_step(plan));
  return stage;
}

std::optional<std::string> reason_to_stop(const Plan& plan, const State& state) {
  const TrainingOptions& options = plan.options;
  const TrainingStep& step = state.history.back();
  if (step.unseen_residual && state.stage.horizon == 1 &&
      relative_residual(plan, step) <= options.tolerance.value_or(has_own_end(options) ? 1e-13 : 4e-7))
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
