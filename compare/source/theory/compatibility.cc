#include "theory/compatibility.h"

#include "sampling.h"
#include "theory/nonlinearity.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

namespace wavecert::compare::paper {
namespace {

Formula time_derivative_at_start(Formula formula, unsigned order) {
  for (unsigned n = 0; n < order; ++n)
    formula = formula.derivative(Variable::t);
  return formula.substitute(Variable::t, 0.0);
}

Formula flux_along(const Problem& problem, const Formula& formula, unsigned axis) {
  return problem.wave_speed * problem.wave_speed * formula.derivative(space_variable(axis));
}

/// ∂ₜⁿu at t = 0 as the equation gives it, from the n derivatives before it.
Formula next_time_derivative(const Problem& problem, const std::vector<Formula>& known) {
  const unsigned n = known.size();
  if (n < 2)
    return n == 0 ? problem.initial_displacement : problem.initial_velocity;
  Formula taylor = known[n - 2];
  for (unsigned j = n - 2; j > 0; --j)
    taylor = known[j - 1] + Formula(Variable::t) / j * taylor;
  Formula result =
      time_derivative_at_start(problem.source - problem.nonlinearity.substitute(Variable::u, taylor), n - 2) -
      problem.damping * known[n - 1];
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    result = result + flux_along(problem, known[n - 2], axis).derivative(space_variable(axis));
  return result;
}

/// By how much `derivative` = ∂ₜⁿu(0) misses a condition at the points of one boundary.
struct Mismatch {
  Array values;
  bool is_flux;
};

std::vector<Mismatch> mismatches_on(const Problem& problem, const BoundaryRule& rule, const Formula& derivative,
                                    unsigned n) {
  const Points points = space_time_points(rule, Array::Zero(1));
  const BoundaryKind kind = problem.boundary_kind(rule.id);
  if (kind == BoundaryKind::dirichlet)
    return {{(derivative - time_derivative_at_start(problem.boundary_value, n)).evaluate(points), false}};

  std::vector<Mismatch> result;
  // A flux holds one derivative more, so its conditions end one order earlier.
  const bool has_flux_condition = n < least_regularity;
  if (kind == BoundaryKind::neumann && has_flux_condition) {
    Array values = -time_derivative_at_start(problem.boundary_flux, n).evaluate(points);
    for (unsigned axis = 0; axis < problem.dimension(); ++axis)
      values += rule.normals.col(axis) * flux_along(problem, derivative, axis).evaluate(points);
    result.push_back({values, true});
  }
  if (kind == BoundaryKind::periodic && rule.id % 2 == 0) {
    const unsigned axis = rule.id / 2;
    Points opposite = points;
    opposite.col(axis) = problem.domain->upper()[axis];
    const auto jump = [&](const Formula& each) -> Array { return each.evaluate(opposite) - each.evaluate(points); };
    result.push_back({jump(derivative), false});
    if (has_flux_condition)
      result.push_back({jump(flux_along(problem, derivative, axis)), true});
  }
  return result;
}

} // namespace

Assumption check_compatibility(const Problem& problem) {
  const auto conclude = [](AssumptionStatus status, std::string reason, std::map<std::string, double> constants = {}) {
    return Assumption{"compatibility", "Compatible initial and boundary data", status, std::move(reason),
                      std::move(constants)};
  };
  const unsigned dimension = problem.dimension();
  const std::vector<Index> counts(dimension, std::array{1, 33, 9, 4, 3}.at(dimension - 1));
  const std::vector<BoundaryRule> rules = problem.domain->boundary_rules(Quadrature::gauss, counts);
  const Points inside = sample_points(problem);
  const double length = problem.domain->sides().minCoeff(), speed = supremum(problem.wave_speed.evaluate(inside));

  std::vector<Formula> derivatives;
  double scale = 0; // of ∂ₜⁿu(0), even where its terms cancel
  for (unsigned n = 0; n <= least_regularity; ++n) {
    derivatives.push_back(next_time_derivative(problem, derivatives));
    scale = scale * speed / length + supremum(derivatives[n].evaluate(inside));
    const char* name = std::array{"u", "u_t", "u_tt", "u_ttt", "u_tttt"}.at(n);
    for (const BoundaryRule& rule : rules)
      for (const auto& [values, is_flux] : mismatches_on(problem, rule, derivatives[n], n)) {
        if (!values.allFinite() || !std::isfinite(scale))
          return conclude(AssumptionStatus::unknown, fmt::format("{} at t = 0 is not defined everywhere", name));
        Index worst = 0;
        const double size = values.abs().maxCoeff(&worst);
        // The floor is for boundary data that start from rest only up to rounding, such as cos(t + pi/2).
        if (size > 1e-8 * scale * (is_flux ? speed * speed / length : 1) + 1e-13)
          return conclude(AssumptionStatus::fails,
                          fmt::format("at t = 0, {}{} misses the boundary condition by {:.3g} at {}",
                                      is_flux ? "the flux of " : "", name, size,
                                      point_text(space_time_points(rule, Array::Zero(1)).row(worst), false)),
                          {{"order", n}, {"mismatch", size}});
      }
    if (n < 2)
      if (const auto kink = find_kink(derivatives[n], problem, least_regularity - n))
        return conclude(AssumptionStatus::fails,
                        fmt::format("the initial {} is not of class C{} at {}", n == 0 ? "displacement" : "velocity",
                                    least_regularity - n, point_text(*kink, false)));
  }
  return conclude(AssumptionStatus::met,
                  "at t = 0, u and its first four time derivatives meet the boundary conditions");
}

} // namespace wavecert::compare::paper
