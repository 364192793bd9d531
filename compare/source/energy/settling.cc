#include "energy/settling.h"

#include "norms/layers.h"

#include <fmt/format.h>

#include <limits>

namespace wavecert::compare::energy {
namespace {

double norm_in_time(const History& history, double Step::*member) {
  double square = 0;
  for (const Step& step : history.steps)
    square += step.width * step.*member * step.*member;
  return std::sqrt(square);
}

/// What the initial data, R, s and m would add to the bound if nothing grew.
Eigen::Array<double, 5, 1> contributions(const History& history, double end_time) {
  const double root = std::sqrt(end_time);
  return {root * history.initial_energy, root * history.initial_value,
          end_time * norm_in_time(history, &Step::residual), end_time * norm_in_time(history, &Step::gap_rate),
          norm_in_time(history, &Step::gap)};
}

/// The rest must settle on its own, however small beside ⟦z⟧, since the growth may multiply it.
double relative_change(const Measurement& coarse, const Measurement& fine, double end_time) {
  const auto rest = contributions(fine.history, end_time);
  const double distance = norm_in_time(fine.history, &Step::distance);
  const auto beyond_noise = [](double change, double noise, double size) {
    return change <= noise ? 0 : (change - noise) / size;
  };
  return beyond_noise((rest - contributions(coarse.history, end_time)).abs().sum(), end_time * fine.residual_noise,
                      rest.sum()) +
         beyond_noise(std::abs(distance - norm_in_time(coarse.history, &Step::distance)), fine.distance_noise,
                      rest.sum() + distance);
}

/// The L² norm of a residual that would move the bound by no more than a settled rule may.
double negligible_residual(const History& history, double end_time) {
  return largest_change * (contributions(history, end_time).sum() + norm_in_time(history, &Step::distance)) / end_time;
}

/// Sampling underestimates a range, so each is widened by as much as the refinement moved its ends.
History with_wider_ranges(History fine, const History& coarse) {
  const auto all_slopes = [](const History& history) {
    Interval slopes = history.steps.front().slopes;
    for (const Step& step : history.steps)
      slopes = hull(slopes, step.slopes);
    return slopes;
  };
  const auto movement = [](Interval a, Interval b) {
    const double size = std::abs(a.lower - b.lower) + std::abs(a.upper - b.upper);
    return std::isfinite(size) ? Interval(-size, size) : Interval::whole();
  };
  const Interval slope_movement = movement(all_slopes(fine), all_slopes(coarse));
  for (Step& step : fine.steps)
    step.slopes = step.slopes + slope_movement;
  fine.values = fine.values + movement(fine.values, coarse.values);
  return fine;
}

} // namespace

Settled settle(const Problem& problem, const Approximation& approximation,
               const std::function<std::optional<Rule>(unsigned level)>& rule, double tolerance,
               const Monitor& monitor) {
  Settled result{{}, std::numeric_limits<double>::infinity(), 0, 0};
  Measurement coarse;
  for (unsigned level = 0; !(result.change <= std::min(tolerance, largest_change)); ++level) {
    std::optional<Rule> next = rule(level);
    if (!next)
      break;
    const Index points = next->space->rule().size();
    monitor.report(fmt::format("energy bound: {} points at {} times", points, next->time.points.size()));
    Measurement fine = Sampler(problem, approximation, std::move(next->space)).measure(next->time, monitor);
    if (result.space_points > 0)
      result = {with_wider_ranges(fine.history, coarse.history), relative_change(coarse, fine, problem.end_time),
                level};
    result.space_points = points;
    if (result.change <= largest_change && !next->counts.empty() &&
        norms::find_unresolved_layer(problem, approximation.field, next->counts,
                                     negligible_residual(fine.history, problem.end_time)))
      result.change = std::numeric_limits<double>::infinity();
    coarse = std::move(fine);
  }
  if (result.history.steps.empty())
    throw NoCertificate("a quadrature that resolves the residuals would need too many points");
  if (std::isinf(result.change))
    throw NoCertificate("the network changes abruptly between the points of the finest quadrature");
  if (!(result.change <= largest_change))
    throw NoCertificate(fmt::format("the quadrature of the residuals did not settle: it still changed by {:.2g}% with "
                                    "{} points in space",
                                    100 * result.change, result.space_points));
  return result;
}

} // namespace wavecert::compare::energy
