#include "energy/linearisation.h"

namespace wavecert::compare::energy {
namespace {

double top_exponent(const PowerSum& sum) {
  return sum.empty() ? 0 : sum.rbegin()->first;
}

} // namespace

std::optional<Linearisation> tangent_linearisation(const Problem& problem, const Constants& constants,
                                                   Interval values) {
  const Formula slope = problem.nonlinearity.derivative(Variable::u);
  const Region everywhere = problem.region(Interval::whole());
  if (may_jump(problem.nonlinearity, everywhere) || may_jump(slope, everywhere))
    return std::nullopt;
  const auto curvature = majorant(slope.derivative(Variable::u), problem.region(values));
  if (!curvature)
    return std::nullopt;
  Linearisation result;
  for (const auto& [exponent, coefficient] : *curvature)
    result.remainder[exponent + 2] =
        (Interval(coefficient) / ((Interval(exponent) + 1) * (Interval(exponent) + 2))).upper;
  if (top_exponent(result.remainder) > constants.largest_exponent())
    return std::nullopt;
  return result;
}

std::vector<Linearisation> secant_linearisations(const Problem& problem, const Constants& constants, Interval values) {
  const Formula slope = problem.nonlinearity.derivative(Variable::u);
  const auto is_bounded = [](Interval range) { return std::isfinite(range.lower) && std::isfinite(range.upper); };
  std::vector<Linearisation> results;

  std::optional<PowerSum> growth;
  if (const Region everywhere = problem.region(Interval::whole()); !may_jump(problem.nonlinearity, everywhere)) {
    if (const Interval slopes = natural_range(slope, everywhere); is_bounded(slopes))
      results.push_back({slopes, {}, std::nullopt});
    growth = majorant(slope, problem.region(values));
  }
  const double spare_power = constants.largest_exponent() - 1;
  const bool covers_tail = problem.dimension() > 1 && growth && top_exponent(*growth) <= spare_power;

  const double scale = values.magnitude() > 0 ? values.magnitude() : 1;
  for (const double fraction : {1 / 64.0, 1 / 16.0, 0.25, 1.0, 4.0, 16.0}) {
    const double reach = fraction * scale;
    const Region nearby = problem.region(values + Interval(-reach, reach));
    const Interval slopes = enclose(slope, nearby, 1e-2);
    if (!is_bounded(slopes) || may_jump(problem.nonlinearity, nearby))
      break;
    results.push_back({slopes, {}, reach});
    if (!covers_tail)
      continue;
    // Beyond the reach, the secant's slope is within twice the majorant of `slopes`.
    const double top = std::max(top_exponent(*growth), std::min(2.0, spare_power));
    Interval coefficient = 0;
    for (const auto& [exponent, factor] : *growth)
      coefficient = coefficient + power(Interval(reach), exponent - top) * factor * 2;
    results.push_back({slopes, {{std::min(top + 1, constants.largest_exponent()), coefficient.upper}}, std::nullopt});
  }
  return results;
}

} // namespace wavecert::compare::energy
