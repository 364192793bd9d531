#pragma once

#include "formula_network.h"
#include "support.h"

#include <wavecert/compare/energy_bound.h>
#include <wavecert/params/mesh.h>

namespace wavecert::testing {

inline Formula formula(const std::string& text) {
  return Formula::parse(text, {.dimension = max_dimension});
}

/// u_tt = Δu with zero data on (0, length)^dimension.
inline Problem cube_problem(unsigned dimension, double length = 1, double end_time = 1) {
  Problem problem;
  problem.domain = std::make_shared<Box>(Array::Zero(dimension), Array::Constant(dimension, length));
  problem.end_time = end_time;
  return problem;
}

/// The same on one of the meshes in tests/data.
inline Problem mesh_problem(const std::string& name, unsigned dimension, std::set<unsigned> neumann_boundaries) {
  Problem problem;
  problem.domain = read_gmsh(source_path("tests/data/meshes/" + name + ".msh"), dimension);
  problem.neumann_boundaries = std::move(neumann_boundaries);
  return problem;
}

/// Sets the source and all data so that `solution` solves the problem. A box may have Neumann faces on one axis.
inline Problem solved_by(Problem problem, const Formula& solution) {
  const Formula velocity = solution.derivative(Variable::t);
  problem.source = velocity.derivative(Variable::t) + problem.damping * velocity +
                   problem.nonlinearity.substitute(Variable::u, solution);
  problem.boundary_flux = 0.0;
  for (unsigned axis = 0; axis < problem.dimension(); ++axis) {
    const Variable x = space_variable(axis);
    const Formula flux = problem.wave_speed * problem.wave_speed * solution.derivative(x);
    problem.source = problem.source - flux.derivative(x);
    const double half = problem.domain->sides()[axis] / 2;
    if (!problem.neumann_boundaries.empty() && (problem.ball() || *problem.neumann_boundaries.begin() / 2 == axis))
      problem.boundary_flux = problem.boundary_flux + flux * (Formula(x) - problem.domain->lower()[axis] - half) / half;
  }
  problem.initial_displacement = solution.substitute(Variable::t, 0.0);
  problem.initial_velocity = velocity.substitute(Variable::t, 0.0);
  problem.boundary_value = solution;
  return problem;
}

/// The H¹(0,T;L²) norm of `field` − `other`, on a fixed rule that shares nothing with the bound's.
inline double distance(const Problem& problem, const Field& field, const Field& other, Index points = 0) {
  constexpr std::array<Index, max_dimension> enough = {200, 40, 16, 9, 7};
  const Index count = points > 0 ? points : enough.at(problem.dimension() - 1);
  const SpaceRule space = problem.domain->interior_rule(Quadrature::gauss, std::vector(problem.dimension(), count));
  const LineRule time = line_rule(Quadrature::gauss, count + 7, 0, problem.end_time);
  const Jets a = field.evaluate_grid(space, time.points, JetOrder::velocity);
  const Jets b = other.evaluate_grid(space, time.points, JetOrder::velocity);
  return std::sqrt(
      (space_time_weights(space, time) * ((a.value - b.value).square() + (a.time - b.time).square())).sum());
}

inline double norm(const Problem& problem, const Formula& error, Index points = 0) {
  return distance(problem, FormulaField(error, problem.dimension()), FormulaField(0.0, problem.dimension()), points);
}

/// NaN if the bound does not apply, so that no comparison holds.
inline double value_of(const compare::Bound& bound) {
  return bound.value().value_or(std::numeric_limits<double>::quiet_NaN());
}

inline auto between(double lower, double upper) {
  return ::testing::AllOf(::testing::Ge(lower), ::testing::Le(upper));
}

} // namespace wavecert::testing
