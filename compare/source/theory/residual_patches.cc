#include "theory/residual_patches.h"

#include "sampling.h"

#include <wavecert/compare/norms.h>

namespace wavecert::compare::paper {
namespace {

using PointFunction = std::function<Array(const Points&)>;

double face_position(const Problem& problem, unsigned face) {
  return (face % 2 == 0 ? problem.domain->lower() : problem.domain->upper())[face / 2];
}

Patch slice(const Problem& problem, unsigned axis, double position, PointFunction function) {
  Patch patch{space_time_lower(problem), space_time_upper(problem), std::move(function)};
  patch.lower[axis] = patch.upper[axis] = position;
  return patch;
}

PointFunction velocity_of(const Field& field) {
  return [&field](const Points& points) { return field.evaluate(points, JetOrder::velocity).time; };
}

/// c² ∂v/∂x_axis.
PointFunction flux_of(const Problem& problem, const Field& field, unsigned axis) {
  return [&problem, &field, axis](const Points& points) -> Array {
    return problem.wave_speed.evaluate(points).square() * field.evaluate(points, JetOrder::first).gradient.col(axis);
  };
}

PointFunction squared_difference(PointFunction function, const Formula& target) {
  return [function = std::move(function), program = Program({target})](const Points& points) -> Array {
    return (function(points) - program.evaluate(points).col(0)).square();
  };
}

} // namespace

Formula on_face(const Formula& formula, const Problem& problem, unsigned face) {
  return formula.substitute(space_variable(face / 2), face_position(problem, face));
}

Patches squared_periodic_jumps(const Problem& problem, const Field& field, Residual residual) {
  Patches patches;
  for (const unsigned axis : problem.periodic_directions) {
    const PointFunction quantity = residual == boundary_velocity ? velocity_of(field) : flux_of(problem, field, axis);
    const auto jump = [quantity, axis, far = problem.domain->upper()[axis]](const Points& points) -> Array {
      Points opposite = points;
      opposite.col(axis) = far;
      return (quantity(opposite) - quantity(points)).square();
    };
    patches.push_back(slice(problem, axis, problem.domain->lower()[axis], jump));
  }
  return patches;
}

PerResidual<Patches> squared_residuals(const Problem& problem, const Field& field) {
  const unsigned dimension = problem.dimension();
  PerResidual<Patches> result;
  result[pde] = {{space_time_lower(problem), space_time_upper(problem), [&](const Points& points) -> Array {
                    return pde_residual(problem, points, field.evaluate(points, JetOrder::second)).square();
                  }}};

  std::vector<Formula> slopes;
  for (unsigned axis = 0; axis < dimension; ++axis)
    slopes.push_back(problem.initial_displacement.derivative(space_variable(axis)));
  const auto value = [&field](const Points& points) { return field.evaluate(points, JetOrder::velocity).value; };
  const auto gradient_mismatch = [&field, program = Program(slopes)](const Points& points) -> Array {
    return (field.evaluate(points, JetOrder::first).gradient - program.evaluate(points)).square().rowwise().sum();
  };
  const auto at_start = [&](PointFunction function) {
    return Patches{slice(problem, dimension, 0, std::move(function))};
  };
  result[initial] = at_start(squared_difference(value, problem.initial_displacement));
  result[initial_velocity] = at_start(squared_difference(velocity_of(field), problem.initial_velocity));
  result[initial_gradient] = at_start(gradient_mismatch);

  for (const Residual residual : {boundary_velocity, boundary_flux})
    result[residual] = squared_periodic_jumps(problem, field, residual);
  for (unsigned face = 0; face < 2 * dimension; ++face) {
    const auto add = [&](Residual residual, PointFunction function, const Formula& target) {
      result[residual].push_back(
          slice(problem, face / 2, face_position(problem, face), squared_difference(std::move(function), target)));
    };
    const double normal = face % 2 == 0 ? -1 : 1;
    if (problem.boundary_kind(face) == BoundaryKind::dirichlet)
      add(boundary_velocity, velocity_of(field),
          on_face(problem.boundary_value, problem, face).derivative(Variable::t));
    else if (problem.boundary_kind(face) == BoundaryKind::neumann)
      add(boundary_flux, flux_of(problem, field, face / 2), normal * problem.boundary_flux);
  }
  return result;
}

} // namespace wavecert::compare::paper
