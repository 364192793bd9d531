#include "energy/rigorous/enclosure.h"

#include "energy/rigorous/patches.h"

#include <fmt/format.h>

namespace wavecert::compare::energy {
namespace {

using Function = Patches::Function;

/// The pair (ṽ, σ) on one step.
struct Pair {
  Function network, value;
  std::vector<Function> flux;
  std::vector<Function> gaps; ///< σ_i − c² ∂_i ṽ, for the axes on which it is not zero
};

class Encloser {
public:
  Encloser(const Problem& problem, const Constants& constants, const pinn::Perceptron& perceptron,
           const Correction* correction, const std::vector<Index>& pieces)
      : problem_(problem), time_axis_(problem.dimension()), monomials_(time_axis_ + 1, time_axis_ == 1 ? 16 : 12),
        patches_(problem, monomials_, pieces), start_(monomials_, 0.0), network_(perceptron),
        speed_square_(evaluate(problem.wave_speed, start_)), damping_(evaluate(problem.damping, start_)),
        least_speed_(constants.speeds.lower) {
    for (TaylorModel& speed : speed_square_)
      speed = speed * speed;
    if (correction)
      correction_.emplace(*correction, monomials_, pieces);
  }

  std::optional<History> run(const Monitor& monitor) const {
    History history;
    for (Index k = 0; k < patches_.steps(); ++k) {
      monitor.throw_if_interrupted();
      monitor.report(
          fmt::format("rigorous bound: {} patches, step {} of {}", patches_.count(), k + 1, patches_.steps()));
      const Pair pair = make_pair(k);
      Interval values = pair.value[0].range();
      for (const TaylorModel& model : pair.value)
        values = hull(values, model.range());
      history.values = k == 0 ? values : hull(history.values, values);
      if (k == 0)
        measure_start(pair, history);
      Step step = measure_step(pair, patches_.time(k));
      if (!std::isfinite(step.residual + step.gap + step.gap_rate + step.distance + history.initial_energy +
                         history.initial_value + values.width()))
        return std::nullopt;
      step.slopes = enclose(problem_.nonlinearity.derivative(Variable::u), problem_.region(values), 1e-2);
      history.steps.push_back(step);
    }
    return history;
  }

private:
  Function evaluate(const Formula& formula, const TaylorModel& time) const {
    const FormulaModel model(formula);
    return patches_.make([&](Index p) { return model(patches_.inputs(p, time)); });
  }

  Function lifted(Function function, const TaylorModel& time) const {
    for (const FaceCondition& condition : value_conditions(problem_))
      patches_.impose(condition, function, time);
    return function;
  }

  Function natural_flux(const Function& function, unsigned axis) const {
    return patches_.make([&](Index p) { return speed_square_[p] * patches_.derivative(function[p], axis); });
  }

  double norm(const std::function<TaylorModel(Index)>& on_patch) const {
    return patches_.norm([&](Index p) { return on_patch(p).root_mean_square(); });
  }

  Pair make_pair(Index step) const {
    const TaylorModel& time = patches_.time(step);
    Pair pair;
    pair.network = patches_.make([&](Index p) { return network_(patches_.inputs(p, time)); });
    pair.value = lifted(pair.network, time);
    if (correction_)
      correction_->subtract(pair.value, step);
    for (unsigned i = 0; i < time_axis_; ++i) {
      const Function natural = natural_flux(pair.value, i);
      Function& flux = pair.flux.emplace_back(natural);
      bool is_changed = false;
      for (const FaceCondition& condition : flux_conditions(problem_))
        if (condition.axis == i) {
          patches_.impose(condition, flux, time);
          is_changed = true;
        }
      if (is_changed)
        pair.gaps.push_back(patches_.make([&](Index p) { return flux[p] - natural[p]; }));
    }
    return pair;
  }

  Step measure_step(const Pair& pair, const TaylorModel& time) const {
    const FormulaModel nonlinearity(problem_.nonlinearity), source(problem_.source);
    const auto rate = [&](const TaylorModel& model) { return patches_.derivative(model, time_axis_); };
    Step step;
    step.width = patches_.width(time_axis_).upper;
    step.residual = norm([&](Index p) {
      const TaylorModel velocity = rate(pair.value[p]);
      const std::vector<TaylorModel> inputs = patches_.inputs(p, time);
      TaylorModel sum = rate(velocity) + damping_[p] * velocity + nonlinearity(inputs, &pair.value[p]) - source(inputs);
      for (unsigned i = 0; i < time_axis_; ++i)
        sum = sum - patches_.derivative(pair.flux[i][p], i);
      return sum;
    });
    const auto part = [&](Index p) { return pair.network[p] - pair.value[p]; };
    step.distance = upper_hypot(norm(part), norm([&](Index p) { return rate(part(p)); })).upper;
    for (const Function& gap : pair.gaps) {
      const double largest = patches_.norm([&](Index p) { return gap[p].range().magnitude(); });
      step.gap = upper_hypot(step.gap, largest / least_speed_).upper;
      step.gap_rate = upper_hypot(step.gap_rate, norm([&](Index p) { return rate(gap[p]); }) / least_speed_).upper;
    }
    return step;
  }

  void measure_start(const Pair& pair, History& history) const {
    const auto initially = [&](const TaylorModel& model) { return model.on_face(time_axis_, false); };
    // Lifting u0 removes the rounding by which, say, sin(pi*x) misses 0 at x = 1.
    const Function given = evaluate(problem_.initial_displacement, start_), displacement = lifted(given, start_);
    constexpr double rounding = 1e-12;
    for (Index p = 0; p < patches_.count(); ++p)
      if (!((given[p] - displacement[p]).range().magnitude() <= rounding * history.values.magnitude()))
        throw NoCertificate("the initial displacement was not shown to be smooth and to meet the boundary data");
    const Function velocity = evaluate(problem_.initial_velocity, start_);
    history.initial_value = norm([&](Index p) { return initially(pair.value[p]) - displacement[p]; });
    Interval energy =
        norm([&](Index p) { return initially(patches_.derivative(pair.value[p], time_axis_)) - velocity[p]; });
    for (unsigned i = 0; i < time_axis_; ++i) {
      const Function flux = natural_flux(displacement, i);
      energy = upper_hypot(energy, norm([&](Index p) { return initially(pair.flux[i][p]) - flux[p]; }) / least_speed_);
    }
    history.initial_energy = energy.upper;
  }

  const Problem& problem_;
  unsigned time_axis_;
  Monomials monomials_;
  Patches patches_;
  TaylorModel start_; ///< the time 0
  PerceptronModel network_;
  Function speed_square_, damping_;
  Interval least_speed_;
  std::optional<CorrectionModel> correction_;
};

} // namespace

std::optional<History> enclose_history(const Problem& problem, const Constants& constants,
                                       const pinn::Perceptron& perceptron, const Correction* correction,
                                       const std::vector<Index>& pieces, const Monitor& monitor) {
  return Encloser(problem, constants, perceptron, correction, pieces).run(monitor);
}

} // namespace wavecert::compare::energy
