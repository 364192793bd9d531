#include "energy/growth.h"

#include "energy/linearisation.h"

#include <fmt/format.h>

#include <limits>

namespace wavecert::compare::energy {
namespace {

/// Above this, squares would overflow.
constexpr double largest_energy = 1e150;

/// The solution Y of the comparison equation, for one ν and one linearisation.
struct Trajectory {
  double bound = std::numeric_limits<double>::infinity();
  std::vector<double> bounds; ///< after each step that was completed
  double shift = 0, frequency = 0;
  double largest_slope = 0;                ///< Λ
  double exponent = 0, from_remainder = 0; ///< ∫ (β + κ) dt, and ∫ κ dt
  double peak = 0;                         ///< of Y + m
  double explicit_part = 0;                ///< ⟦z⟧
  Eigen::Array3d sources = {0, 0, 0};      ///< in proportion to what the initial data, R and the flux add to the rest
  Linearisation linearisation;

  bool is_finite() const { return std::isfinite(bound); }
  bool beats(const Trajectory& other) const {
    return other.is_finite() ? bound < other.bound : bounds.size() > other.bounds.size();
  }
};

/// An upper bound of y on a step, and the κ = Σ c_j G_j (Y + m)^(j−1) that it used.
struct StepBound {
  double energy, feedback;
};

/// On the step, y ≤ (start + κ m h) exp((β + κ) h) for as long as y stays under the value at which κ was taken.
std::optional<StepBound> close_step(Interval start, Interval rate, const Step& step, const PowerSum& feedback_terms) {
  double guess = (start * exp(rate * step.width)).upper;
  if (feedback_terms.empty())
    return StepBound{guess, 0};
  for (int attempt = 0; attempt < 50 && guess < largest_energy; ++attempt) {
    guess = 1.01 * guess + std::numeric_limits<double>::min();
    Interval feedback = 0;
    for (const auto& [exponent, coefficient] : feedback_terms)
      feedback = feedback + power(Interval((Interval(guess) + step.gap).upper), exponent) * coefficient;
    const double energy = ((start + feedback * step.gap * step.width) * exp((rate + feedback) * step.width)).upper;
    if (energy < guess)
      return StepBound{energy, feedback.upper};
    guess = energy;
  }
  return std::nullopt;
}

Trajectory integrate(const Constants& constants, const History& history, const Linearisation& linearisation,
                     double shift) {
  Trajectory result;
  result.linearisation = linearisation;
  result.shift = shift;
  const Interval frequency = sqrt(Interval(constants.eigenvalue) + shift).lower, damping = constants.least_damping;
  if (!(frequency.lower > 0))
    return result;
  result.frequency = frequency.lower;
  const Interval weight = std::max(1.0, (Interval(1) / frequency).upper);
  PowerSum feedback_terms;
  for (const auto& [exponent, coefficient] : linearisation.remainder)
    feedback_terms[exponent - 1] = (Interval(coefficient) * constants.moment(exponent, frequency)).upper;

  Interval energy = upper_hypot(history.initial_energy, upper_root(shift) * history.initial_value);
  Interval drift = history.initial_value, rest_square = 0, explicit_square = 0;
  Eigen::Array3d parts(energy.upper, 0, 0);
  for (const Step& step : history.steps) {
    const double slope = (linearisation.slopes.value_or(step.slopes) - shift).magnitude();
    const Interval coupling = Interval(slope) / frequency;
    const Interval rate = (upper_hypot(damping, coupling) - damping) / 2;
    const Interval forcing = upper_hypot(step.residual, step.gap_rate) + coupling * step.gap;
    const auto next = close_step(energy + forcing * step.width, rate, step, feedback_terms);
    if (!next || !(next->energy < largest_energy))
      return result;

    // ‖e‖ is bounded both by Poincaré's inequality and by integrating ‖e_t‖.
    energy = next->energy;
    drift = drift + energy * step.width;
    const Interval error = std::min((weight * energy + Interval(step.gap) / frequency).upper, //
                                    upper_hypot(energy, drift).upper);
    rest_square = rest_square + error * error * step.width;
    explicit_square = explicit_square + Interval(step.distance) * step.distance * step.width;
    result.bounds.push_back((upper_root(rest_square) + upper_root(explicit_square)).upper);

    const double exponent = (rate.upper + next->feedback) * step.width;
    parts += step.width * Eigen::Array3d(0, step.residual, forcing.upper - step.residual);
    parts *= std::exp(exponent);
    result.sources += step.width * energy.upper * parts;
    result.exponent += exponent;
    result.from_remainder += next->feedback * step.width;
    result.largest_slope = std::max(result.largest_slope, slope);
    result.peak = std::max(result.peak, (energy + step.gap).upper);
  }
  result.explicit_part = upper_root(explicit_square).upper;
  result.bound = result.bounds.back();
  return result;
}

/// The best ν centres the slopes, unless a larger ω is worth more.
std::vector<double> shifts_to_try(const History& history, const Linearisation& linearisation, double end_time) {
  double center = 0, size = 0;
  for (const Step& step : history.steps) {
    const Interval slopes = linearisation.slopes.value_or(step.slopes);
    center += slopes.middle() * step.width / end_time;
    size += slopes.magnitude() * step.width / end_time;
  }
  std::vector<double> shifts = {0, std::max(center, 0.0), 1, 1e-4 / (end_time * end_time)};
  for (const double factor : {0.125, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 4.0})
    shifts.push_back(factor * std::max(size, 1 / (end_time * end_time)));
  return shifts;
}

/// In one dimension the energy confirms the reach. Elsewhere it becomes a condition, which is accepted only if it
/// is ten times the root mean square of the error that it leads to.
bool stays_in_reach(const Trajectory& trajectory, const Problem& problem, const Constants& constants) {
  const double factor = problem.dimension() == 1 ? constants.supremum(trajectory.frequency)
                                                 : 10 / (trajectory.frequency * std::sqrt(problem.domain->volume()));
  const auto& reach = trajectory.linearisation.reach;
  return !reach || (Interval(factor) * trajectory.peak).upper < *reach;
}

bool is_conditional(const Linearisation& linearisation, const Problem& problem) {
  return linearisation.reach && problem.dimension() > 1;
}

Trajectory best_trajectory(const Problem& problem, const Constants& constants, const History& history) {
  Trajectory proved, conditional;
  const auto consider = [&](const Linearisation& linearisation) {
    Trajectory& best = is_conditional(linearisation, problem) ? conditional : proved;
    for (const double shift : shifts_to_try(history, linearisation, problem.end_time)) {
      Trajectory trajectory = integrate(constants, history, linearisation, shift);
      if (trajectory.beats(best) && (!trajectory.is_finite() || stays_in_reach(trajectory, problem, constants)))
        best = std::move(trajectory);
    }
  };
  if (const auto tangent = tangent_linearisation(problem, constants, history.values))
    consider(*tangent);
  constexpr double negligible_exponent = 0.1;
  if (proved.is_finite() && proved.from_remainder < negligible_exponent)
    return proved;
  for (const Linearisation& secant : secant_linearisations(problem, constants, history.values))
    consider(secant);
  return proved.is_finite() || !conditional.is_finite() ? proved : conditional;
}

std::string failure_reason(const Trajectory& furthest, const History& history) {
  if (furthest.bounds.empty())
    return "the nonlinearity is not Lipschitz near the approximation, or the residuals are too large for its growth";
  double time = 0;
  for (std::size_t k = 0; k < furthest.bounds.size(); ++k)
    time += history.steps[k].width;
  return fmt::format("the bound on the error's energy blows up at t = {:.3g}: the residuals are too large for the "
                     "growth that the nonlinearity allows",
                     time);
}

} // namespace

Bound bound_growth(const Problem& problem, const Constants& constants, const History& history) {
  const Trajectory best = best_trajectory(problem, constants, history);
  if (!best.is_finite())
    throw NoCertificate(failure_reason(best, history));

  // The factor outweighs the rounding of the logarithm and of its inverse.
  const auto logarithm = [](double value) {
    return std::log10(std::max(value * (1 + 1e-12), std::numeric_limits<double>::min()));
  };
  Bound bound;
  bound.log10 = logarithm(best.bound);
  const auto count = static_cast<Index>(history.steps.size());
  bound.log10_over_time = {Array(count), Array(count)};
  double time = 0;
  for (Index k = 0; k < count; ++k) {
    time += history.steps[k].width;
    bound.log10_over_time.times[k] = k + 1 == count ? problem.end_time : time;
    bound.log10_over_time.values[k] = logarithm(best.bounds[k]);
  }

  const double explicit_share = best.bound > 0 ? best.explicit_part / best.bound : 0;
  const Eigen::Array3d shares =
      (1 - explicit_share) * (best.sources.sum() > 0 ? best.sources / best.sources.sum() : Eigen::Array3d(0, 1, 0));
  bound.shares = {{"explicit_part", explicit_share}, {"initial", shares[0]}, {"pde", shares[1]}, {"flux", shares[2]}};
  bound.constants = {{"lambda_1", constants.eigenvalue},
                     {"nu", best.shift},
                     {"omega", best.frequency},
                     {"Lambda", best.largest_slope},
                     {"V", history.values.magnitude()},
                     {"growth_exponent", best.exponent},
                     {"explicit_part", best.explicit_part}};
  bound.choices["linearisation"] = best.linearisation.slopes ? "secant" : "tangent";
  if (const auto& reach = best.linearisation.reach) {
    bound.constants["rho"] = *reach;
    if (is_conditional(best.linearisation, problem)) {
      bound.evidence = Evidence::conditional;
      bound.reason = fmt::format("conditional on the solution staying between {:.4g} and {:.4g}, since the energy "
                                 "alone does not control this nonlinearity in {} dimensions",
                                 history.values.lower - *reach, history.values.upper + *reach, problem.dimension());
    }
  }
  return bound;
}

} // namespace wavecert::compare::energy
