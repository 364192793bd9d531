#include <wavecert/compare/assumptions.h>

#include "sampling.h"
#include "theory/compatibility.h"
#include "theory/nonlinearity.h"

#include <wavecert/params/point_text.h>

#include <fmt/format.h>

namespace wavecert::compare {
namespace paper {
namespace {

using enum AssumptionStatus;

Assumption check_setting(const Problem& problem) {
  std::vector<std::string> extras;
  if (problem.wave_speed.constant() != 1.0)
    extras.emplace_back("a wave speed");
  if (!problem.source.is_zero())
    extras.emplace_back("a source");
  if (!problem.is_all_dirichlet())
    extras.emplace_back("Neumann or periodic sides");
  // The formula counts only on the boundary.
  const std::vector<Index> counts(problem.dimension(), problem.dimension() <= 3 ? 8 : 3);
  const Array times = problem.end_time * scattered_points(16, 1);
  const auto is_driven = [&](const BoundaryRule& rule) {
    return problem.boundary_kind(rule.id) == BoundaryKind::dirichlet &&
           !(supremum(problem.boundary_value.evaluate(space_time_points(rule, times))) <= 1e-13);
  };
  if (!problem.boundary_value.is_zero() &&
      std::ranges::any_of(problem.domain->boundary_rules(Quadrature::gauss, counts), is_driven))
    extras.emplace_back("boundary values");

  return {"setting", "The paper's equation (3.1)", extras.empty() ? met : fails,
          extras.empty() ? "wave speed 1, no source, and u = 0 on the boundary"
                         : fmt::format("the problem also has {}", fmt::join(extras, ", "))};
}

Assumption check_damping(const Problem& problem) {
  const Formula& a = problem.damping;
  // Rounding may widen a zero of a into a sliver below it.
  const Interval range = enclose(a, problem.region(), 1e-9);
  const auto conclude = [&](AssumptionStatus status, std::string reason) {
    Assumption result{"A1", "(A1) Damping is positive almost everywhere", status, std::move(reason)};
    if (std::isfinite(range.magnitude()))
      result.constants = {{"min_a", range.lower}, {"max_a", range.upper}};
    return result;
  };
  if (range.lower > 0)
    return conclude(met, fmt::format("a ≥ {:.4g}, so 1/a is bounded", range.lower));

  const Points points = sample_points(problem);
  const Array values = a.evaluate(points);
  const double largest = supremum(values), negligible = 1e-8 * largest;
  if (!std::isfinite(largest))
    return conclude(unknown, "a is not defined everywhere");
  if (largest == 0 && range.magnitude() == 0)
    return conclude(fails, "there is no damping: a = 0");
  Index lowest = 0;
  if (values.minCoeff(&lowest) < -negligible)
    return conclude(fails, fmt::format("a = {:.4g} at {}", values[lowest], point_text(points.row(lowest), false)));

  if (a.kink_arguments().empty()) {
    // An analytic function that is not zero has a reciprocal in some Lᵖ, by Łojasiewicz's inequality.
    if (range.lower >= -negligible && largest > 0)
      return conclude(met, "a ≥ 0 is analytic and not zero, so 1/a lies in Lp for a small p");
    return conclude(unknown, "a ≥ 0 at every sampled point, but this could not be confirmed between them");
  }
  // A zero that survives a shift along every axis is no isolated point or surface.
  Points shifted = points;
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    shifted.col(axis) += 1e-4 * std::sqrt(axis + 2.0) * problem.domain->sides()[axis];
  const Array beside = a.evaluate(shifted);
  for (Index i = 0; i < values.size(); ++i)
    if (values[i] == 0 && beside[i] == 0 && problem.domain->contains(shifted.row(i).head(problem.dimension())))
      return conclude(fails, "a = 0 on a whole region, around " + point_text(points.row(i), false));
  return conclude(unknown, "a comes close to 0 and is not smooth, so 1/a may lie in no Lp");
}

Assumption describe_growth(const Growth& growth) {
  Assumption result{"A2", "(A2) The nonlinearity grows like one power", growth.status, growth.reason};
  if (growth.status == met)
    result.constants = {{"r", growth.r}, {"c", growth.c}, {"kappa", growth.kappa}, {"k", least_regularity}};
  return result;
}

Assumption check_exponent(double d, const Growth& growth) {
  Assumption result{"condition_3_3", "Condition (3.3) on the exponent r", unknown, "there is no r without (A2)"};
  if (growth.status != met)
    return result;
  result.status = met;
  result.constants["r"] = growth.r;
  result.reason = "any r ≥ 1 serves in one and two dimensions";
  if (d > 2) {
    const double limit = result.constants["r_limit"] = d == 5 ? 2 : (d + 2) / (d - 2);
    result.status = growth.r < limit ? met : fails;
    result.reason = fmt::format("r = {:g}, and {} dimensions need r < {:g}", growth.r, d, limit);
  }
  if (result.status == met)
    result.constants["gamma"] = interpolation_exponent(d, growth.r);
  return result;
}

/// p₀ of Theorem 3.2.
double least_integrability(double d, double r) {
  if (d <= 2)
    return d / (3 * r);
  if (d == 5)
    return 10 / (6 - 3 * r);
  const double slow = 2 * d / ((8 - d) * r + d - 2), fast = 2 * d / (3 * (4 - d) * r + 6);
  if (r < 2 / (d - 2))
    return slow;
  return std::max(fast, r < (2 * d - 2) / (d - 2) ? slow : 2 * d / (3 * (4 - d) * r + 5 * d - 6));
}

Assumption check_integrability(double d, const Assumption& damping, const Assumption& exponent) {
  Assumption result{"integrability", "1/a lies in Lp for some p > p0 (Theorem 3.2)", unknown,
                    "there is no p0 without (A2) and (3.3)"};
  if (exponent.status == met) {
    result.constants["p0"] = least_integrability(d, exponent.constants.at("r"));
    result.reason = fmt::format("p0 = {:.4g}, and a is not bounded away from 0", result.constants["p0"]);
  }
  if (damping.status == fails) {
    result.status = fails;
    result.reason = "(A1) fails";
  } else if (damping.constants.contains("min_a") && damping.constants.at("min_a") > 0) {
    result.status = met;
    result.reason = "1/a is bounded, so every p serves";
  }
  return result;
}

Assumption check_boundary(const Problem& problem) {
  const bool is_smooth = problem.dimension() == 1 || problem.ball();
  return {"boundary_smoothness", "The boundary is of class C3", is_smooth ? met : fails,
          is_smooth ? "the domain is an interval or a ball"
                    : "the domain has corners; by Remark 4.4 only the existence of a smooth solution depends on this"};
}

} // namespace
} // namespace paper

std::vector<Assumption> check_assumptions(const Problem& problem) {
  using namespace paper;
  const Growth growth = derive_growth(problem);
  const Assumption damping = check_damping(problem), exponent = check_exponent(problem.dimension(), growth);
  return {check_setting(problem),
          damping,
          describe_growth(growth),
          exponent,
          check_integrability(problem.dimension(), damping, exponent),
          check_compatibility(problem),
          check_boundary(problem),
          {"global_existence_set", "The initial data lie in the set U of Theorem 3.2", AssumptionStatus::unknown,
           "the paper does not construct this set, so membership cannot be computed"}};
}

const char* name(AssumptionStatus status) {
  return std::array{"met", "fails", "unknown"}[static_cast<unsigned>(status)];
}

} // namespace wavecert::compare
