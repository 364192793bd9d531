#include "verdict/exact_solution.h"
#include "verdict/results_file.h"

#include <wavecert/compare/energy_bound.h>
#include <wavecert/compare/judgement.h>
#include <wavecert/compare/theorems.h>
#include <wavecert/compare/verify.h>

#include <fmt/core.h>

#include <chrono>

namespace wavecert::compare {
namespace {

constexpr unsigned max_reference_dimension = 3;

/// The steps of `solve`, `train` and `verify`, which fill one Results.
class Run {
public:
  // Bad input is refused here, before any work starts.
  Run(const Parameters& parameters, const Inputs& inputs)
      : parameters_(parameters), problem_(parameters.problem), options_(parameters.comparison), inputs_(inputs),
        monitor_(inputs.monitor) {
    pinn::require_device(inputs.device);
    results_.problem = problem_;
    if (inputs.max_error && !(*inputs.max_error >= 0 && std::isfinite(*inputs.max_error)))
      throw InputError(fmt::format("the maximum error {} is not allowed. Give a positive number.", *inputs.max_error));
    if (inputs.max_error)
      gates_.push_back({"gate_max_error", *inputs.max_error, "the maximum error"});
    if (!inputs.baseline.empty())
      gates_.push_back({"gate_baseline", (1 + options_.baseline_tolerance) * baseline_error(inputs.baseline, problem_),
                        fmt::format("the baseline's error plus {:g}%", 100 * options_.baseline_tolerance)});
    if (inputs.network && inputs.network->dimension() != problem_.dimension())
      throw InputError(fmt::format("the network has {} space dimensions, but the problem has {}.",
                                   inputs.network->dimension(), problem_.dimension()));
    exact_ = checked_exact_solution(parameters, monitor_);
  }

  void get_reference() {
    results_.reference = inputs_.reference;
    if (!results_.reference)
      timed(results_.seconds.reference,
            [&] { results_.reference = fem::solve(problem_, parameters_.reference, monitor_); });
    else
      results_.seconds.reference = 0;
  }

  void get_network() {
    results_.network = inputs_.network;
    if (!results_.network)
      timed(results_.seconds.training, [&] { train_network(); });
    timed(results_.seconds.comparison, [&] {
      results_.residuals = measure_residuals(problem_, *results_.network, options_.tolerance, monitor_);
      energy_ = energy_bound(problem_, *results_.network, options_, monitor_);
      results_.assumptions = check_assumptions(problem_);
    });
  }

  // δ is the certified bound, unless that exceeds the solution and so says nothing.
  void certify() {
    const fem::ReferenceSummary& summary = results_.reference->summary();
    timed(results_.seconds.comparison,
          [&] { results_.reference_bound = certify_reference(problem_, *results_.reference, monitor_); });
    const std::optional<double> certified = results_.reference_bound->value();
    results_.uncertainty = certified && *certified <= summary.solution_norm
                               ? Uncertainty{*certified, "certified"}
                               : Uncertainty{summary.error_estimate, "estimated"};
  }

  void compare_with_reference() {
    constexpr int max_refinements = 3;
    std::optional<Results> coarser;
    for (int refinements = 0;; ++refinements) {
      const double estimate = results_.reference->summary().error_estimate;
      measure_against(results_.reference, 0.01 * estimate);
      const double needed = needed_uncertainty();
      // A certificate is never under the true error, so it is not worth computing yet.
      if (refinements < max_refinements && estimate > needed && refine_reference(needed / estimate))
        continue;
      certify();
      const double uncertainty = results_.uncertainty->value;
      // Rounding errors can make a finer reference's certificate the worse one.
      if (coarser && coarser->uncertainty->source == results_.uncertainty->source &&
          coarser->uncertainty->value < uncertainty) {
        coarser->seconds = results_.seconds;
        results_ = std::move(*coarser);
        return;
      }
      coarser = results_;
      if (refinements >= max_refinements || uncertainty <= needed || !refine_reference(needed / uncertainty))
        return;
    }
  }

  void compare_with_exact_solution() {
    if (!exact_)
      return;
    measure_against(exact_, 0);
    results_.uncertainty = {0, "exact solution"};
  }

  Results finish() {
    timed(results_.seconds.comparison, [&] {
      add_second_comparison();
      if (results_.network)
        add_bounds();
    });
    judge(results_, gates_);
    return std::move(results_);
  }

private:
  template <class Work>
  static void timed(std::optional<double>& seconds, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds = seconds.value_or(0) + std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void train_network() {
    pinn::TrainingControl control{
        .monitor = monitor_, .checkpoint = inputs_.checkpoint, .resume = inputs_.resume, .device = inputs_.device};
    // The bound is roughly proportional to the residual, which tells when the next one is worth its cost.
    if (const std::optional<double> target = parameters_.training.target_error)
      control.stop_when = [this, target, next_try = 100 * *target / problem_.end_time](const pinn::TrainingStep& step,
                                                                                       const auto& network) mutable {
        if (step.residual > next_try)
          return false;
        const std::optional<double> bound =
            energy_bound(problem_, *network(), {.tolerance = options_.tolerance}, monitor_).value();
        next_try = step.residual * (bound ? std::clamp(*target / *bound, 0.1, 0.8) : 0.3);
        return bound && *bound <= *target;
      };
    pinn::TrainedNetwork trained = pinn::train(problem_, parameters_.network, parameters_.training, control);
    results_.network = trained.network;
    results_.training = std::move(trained.summary);
  }

  void measure_against(std::shared_ptr<const Field> solution, double noise) {
    timed(results_.seconds.comparison, [&] {
      results_.solution = std::move(solution);
      results_.error = measure_error(problem_, *results_.network, *results_.solution, options_.tolerance, noise,
                                     monitor_, &*results_.residuals);
    });
  }

  void add_bounds() {
    const TheoremBounds theorems =
        theorem_bounds({problem_, *results_.network, *results_.residuals, results_.solution.get(),
                        results_.error ? &*results_.error : nullptr, results_.training ? &*results_.training : nullptr},
                       monitor_);
    results_.bounds = {{"energy", "Energy bound", energy_},
                       {"theorem_4_6", "Theorem 4.6", theorems.theorem_4_6},
                       {"theorem_4_8_measured", "Theorem 4.8, as measured", theorems.theorem_4_8_measured},
                       {"theorem_4_8", "Theorem 4.8, as stated", theorems.theorem_4_8}};
  }

  // Small enough for a narrow enclosure, and to decide the gates and the sharpest bound.
  double needed_uncertainty() const {
    const double error = results_.error->h1_l2, ratio = options_.enclosure_ratio;
    double needed = error * std::max((ratio - 1) / (ratio + 1) - results_.error->settling.change, 1e-5);
    for (const Gate& gate : gates_)
      needed = std::min(needed, std::abs(gate.limit - error) / 2);
    if (const auto bound = energy_.value())
      needed = std::min(needed, std::abs(*bound - error) / 2);
    return std::max(needed, options_.tolerance * error / 10);
  }

  // Replaces the reference by one whose error is smaller by `factor`, where that is allowed and possible.
  bool refine_reference(double factor) {
    constexpr double least_tolerance = 1e-12;
    ReferenceOptions finer = parameters_.reference;
    const fem::ReferenceSummary& summary = results_.reference->summary();
    const bool is_fixed = finer.degree && !finer.cells.empty() && finer.time_steps;
    if (inputs_.reference || is_fixed || is_finest_ || !summary.shortfall.empty() || !(summary.solution_norm > 0))
      return false;
    finer.tolerance = std::max(least_tolerance, 0.3 * factor * summary.error_estimate / summary.solution_norm);
    is_finest_ = finer.tolerance == least_tolerance;
    std::shared_ptr<const fem::Reference> refined;
    try {
      timed(results_.seconds.reference, [&] { refined = fem::solve(problem_, finer, monitor_); });
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error& failure) { // the coarser reference still stands, with its uncertainty
      monitor_.report(fmt::format("the reference cannot be refined: {}", failure.what()));
    }
    if (!refined || !(refined->summary().error_estimate < summary.error_estimate)) {
      is_finest_ = true;
      return false;
    }
    results_.reference = refined;
    return true;
  }

  void add_second_comparison() {
    if (exact_ && results_.network && results_.solution != exact_)
      results_.exact_error =
          measure_error(problem_, *results_.network, *exact_, options_.tolerance, 0, monitor_, &*results_.residuals);
    if (!exact_ || !results_.reference)
      return;
    // The reference's error varies from cell to cell, and two digits of it are enough.
    results_.reference_exact_error = measure_error(problem_, *results_.reference, *exact_, 0.02, 0, monitor_);
    const double distance = results_.reference_exact_error->h1_l2;
    if (distance > 10 * results_.uncertainty->value + 1e-6 * results_.reference->summary().solution_norm &&
        !parameters_.exact_solution->kink_arguments().empty())
      throw InputError(
          fmt::format("Problem/Exact solution does not solve the problem across its kinks: it is {:.3g} from "
                      "the reference. Correct it, or remove it.",
                      distance));
  }

  const Parameters& parameters_;
  const Problem& problem_;
  const ComparisonOptions& options_;
  const Inputs& inputs_;
  const Monitor& monitor_;
  std::vector<Gate> gates_;
  std::shared_ptr<const Field> exact_;
  Bound energy_;
  bool is_finest_ = false;
  Results results_;
};

} // namespace

Results solve(const Parameters& parameters, const Inputs& inputs) {
  if (parameters.problem.dimension() > max_reference_dimension)
    throw InputError("there is no finite-element reference above three dimensions. Use `train`, or `verify` with an "
                     "Exact solution.");
  Run run(parameters, inputs);
  run.get_reference();
  run.certify();
  return run.finish();
}

Results train(const Parameters& parameters, const Inputs& inputs) {
  Run run(parameters, inputs);
  run.get_network();
  return run.finish();
}

Results verify(const Parameters& parameters, const Inputs& inputs) {
  Run run(parameters, inputs);
  if (parameters.problem.dimension() > max_reference_dimension) {
    run.get_network();
    run.compare_with_exact_solution();
  } else {
    // The reference first: it is quick, and finds a blow-up before training spends time on it.
    run.get_reference();
    run.get_network();
    run.compare_with_reference();
  }
  return run.finish();
}

} // namespace wavecert::compare
