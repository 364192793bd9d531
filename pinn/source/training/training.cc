#include <wavecert/pinn/training.h>

#include "model.h"
#include "training/checkpoint.h"
#include "training/layers.h"
#include "training/schedule.h"

#include <wavecert/params/ranks.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>

namespace wavecert::pinn {
namespace fitting {
namespace {

class Stopwatch {
public:
  /// The seconds since the last call, or since the start.
  double lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// For decisions that rest on clocks, signals and files, which differ between ranks.
bool holds_on_any_rank(bool condition) {
  std::array votes{condition ? 1.0 : 0.0};
  ranks().sum(votes);
  return votes[0] > 0;
}

Stepper stepper_for(const TrainingOptions& options) {
  if (options.optimizer == Optimizer::gauss_newton)
    return gauss_newton_stepper();
  return options.optimizer == Optimizer::lbfgs ? lbfgs_stepper() : adam_stepper(options.learning_rate);
}

/// The model of one stage, with its residuals on the training points and on unseen ones.
struct Fit {
  Fit(const Plan& plan, const Layers& layers, const Stage& stage, Device device)
      : model(layers), loss(loss_on(plan, plan.sampling(stage.points), stage.horizon, device)),
        unseen(loss_on(plan, plan.unseen_sampling(stage.points), stage.horizon, device)) {}

  Loss loss_on(const Plan& plan, const Sampling& sampling, double horizon, Device device) const {
    Problem problem = plan.problem;
    problem.end_time *= horizon;
    return {model.architecture(), frozen_parameters(plan, model.architecture()), problem.nonlinearity,
            make_residuals(problem, plan.scales, plan.ansatz, plan.weights, sampling), device};
  }

  Model model;
  Loss loss, unseen;
};

class Trainer {
public:
  Trainer(const Problem& problem, const NetworkOptions& network, const TrainingOptions& options,
          const TrainingControl& control)
      : plan_(problem, network, options), control_(control), stepper_(stepper_for(options)) {
    if (!plan_.note.empty())
      control_.monitor.report("training: " + plan_.note);
  }

  TrainedNetwork run() {
    if (control_.resume.empty())
      start();
    else
      resume();
    std::optional<std::string> reason;
    while (!(reason = reason_to_stop(plan_, state_)) && !(reason = outside_reason())) {
      if (const std::optional<Stage> stage = next_stage(plan_, state_))
        enter(*stage);
      if (step() && caller_is_satisfied()) {
        reason = plan_.options.target_error ? "the target error was met" : "the caller's condition was met";
        break;
      }
    }
    if (state_.stage.horizon < 1)
      *reason +=
          fmt::format(" before training had gone past t = {:.3g}", state_.stage.horizon * plan_.problem.end_time);
    save();
    return {network(), summary(*reason)};
  }

private:
  void start() {
    state_.stage = first_stage(plan_);
    plan_.check_size(state_.stage.widths, state_.stage.points);
    fit_.emplace(plan_, initial_layers(plan_, state_.stage.widths), state_.stage, control_.device);
    Vector residuals;
    const double loss = fit_->loss.evaluate(fit_->model.parameters(), residuals);
    require_finite(loss, 0);
    record(0, loss);
    account();
  }

  void resume() {
    Checkpoint checkpoint = read_checkpoint(control_.resume, plan_);
    state_ = std::move(checkpoint.state);
    plan_.check_size(state_.stage.widths, state_.stage.points);
    fit_.emplace(plan_, initial_layers(plan_, state_.stage.widths), state_.stage, control_.device);
    fit_->model.parameters() = checkpoint.parameters;
    seconds_ = last_save_ = state_.history.back().seconds;
  }

  void enter(const Stage& stage) {
    plan_.check_size(stage.widths, stage.points);
    const bool is_fresh = is_trial(plan_, state_.stage);
    fit_.emplace(plan_,
                 is_fresh ? initial_layers(plan_, stage.widths)
                          : widened_layers(plan_, fit_->model.layers(), stage.widths),
                 stage, control_.device);
    if (is_fresh)
      state_.memory = {};
    // The loss is another now, so what L-BFGS knows of the old one misleads. Adam's moments forget by themselves.
    state_.memory.gradient.resize(0);
    if (plan_.options.optimizer == Optimizer::lbfgs)
      state_.memory.vectors.clear();
    state_.stage = stage;
    state_.is_stuck = false;
  }

  bool step() {
    const unsigned iteration = state_.iteration() + 1;
    const std::optional<double> loss = stepper_(fit_->loss, fit_->model.parameters(), state_.memory, iteration);
    state_.is_stuck = !loss;
    if (loss)
      record(iteration, *loss);
    account();
    return loss.has_value();
  }

  void account() {
    const Loss::Cost cost = fit_->loss.take_cost();
    state_.evaluations += cost.evaluations;
    state_.operations += cost.operations;
  }

  void record(unsigned iteration, double loss) {
    TrainingStep step{iteration, 0, std::sqrt(loss), std::nullopt};
    std::string unseen;
    if (is_watched(plan_, iteration)) {
      Vector residuals;
      const double unseen_loss = fit_->unseen.evaluate(fit_->model.parameters(), residuals);
      require_finite(unseen_loss, iteration);
      step.unseen_residual = std::sqrt(unseen_loss);
      unseen = fmt::format(" ({:.2e} on unseen points)", *step.unseen_residual);
    }
    const std::string horizon =
        state_.stage.horizon < 1 ? fmt::format(" up to t = {:.3g}", state_.stage.horizon * plan_.problem.end_time) : "";
    step.seconds = seconds_ += watch_.lap();
    state_.history.push_back(step);
    control_.monitor.report(fmt::format("training: iteration {}, residual {:.2e}{}, layers {}, {} points{}", iteration,
                                        step.residual, unseen, fmt::join(state_.stage.widths, " "), fit_->loss.points(),
                                        horizon));
  }

  bool caller_is_satisfied() {
    if (!control_.stop_when)
      return false;
    const bool is_satisfied = control_.stop_when(state_.history.back(), [this] { return network(); });
    watch_.lap();
    return holds_on_any_rank(is_satisfied);
  }

  /// Also saves now and then.
  std::optional<std::string> outside_reason() {
    constexpr double seconds_between_saves = 60;
    if (holds_on_any_rank(control_.monitor.interrupted())) {
      save();
      throw Interrupted();
    }
    if (holds_on_any_rank(plan_.options.time_limit && seconds_ >= *plan_.options.time_limit))
      return "the time limit was reached";
    if (holds_on_any_rank(seconds_ > last_save_ + seconds_between_saves))
      save();
    return std::nullopt;
  }

  void save() {
    last_save_ = seconds_;
    if (control_.checkpoint.empty())
      return;
    std::exception_ptr failure;
    try {
      if (ranks().index == 0)
        write_checkpoint(control_.checkpoint, plan_, state_, fit_->model.parameters());
    } catch (...) {
      failure = std::current_exception();
    }
    if (!holds_on_any_rank(failure != nullptr))
      return;
    if (failure)
      std::rethrow_exception(failure);
    throw ComputationError("the first rank could not write " + control_.checkpoint.string());
  }

  std::shared_ptr<const Network> network() const {
    return make_network(finished_perceptron(plan_, fit_->model.layers()));
  }

  TrainingSummary summary(const std::string& reason) {
    return {state_.iteration(),
            state_.evaluations,
            reason,
            plan_.ansatz.meets_dirichlet ? Constraints::exact : Constraints::soft,
            plan_.options.quadrature,
            plan_.sampling(state_.stage.points).counts,
            fit_->loss.points(),
            std::move(state_.history)};
  }

  Stopwatch watch_; ///< first, so that it covers the planning
  Plan plan_;
  const TrainingControl& control_;
  Stepper stepper_;
  State state_;
  std::optional<Fit> fit_;
  double seconds_ = 0, last_save_ = 0;
};

} // namespace
} // namespace fitting

void require_device(Device device) {
  if (device != Device::cuda)
    return;
  const std::string obstacle = fitting::cuda_obstacle();
  if (fitting::holds_on_any_rank(!obstacle.empty()))
    throw InputError(fmt::format("cannot train on the device cuda: {}, or use the device cpu.",
                                 obstacle.empty() ? "another rank has no usable card. Give each rank one" : obstacle));
}

TrainedNetwork train(const Problem& problem, const NetworkOptions& network, const TrainingOptions& training,
                     const TrainingControl& control) {
  require_device(control.device);
  return fitting::Trainer(problem, network, training, control).run();
}

} // namespace wavecert::pinn
