#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::testing {

/// Sets the source and all data so that `u` is the solution. A Neumann side must be face 1.
inline Problem solved_by(Problem problem, const Formula& u) {
  const Formula u_t = u.derivative(Variable::t), stiffness = problem.wave_speed * problem.wave_speed;
  problem.source =
      u_t.derivative(Variable::t) + problem.damping * u_t + problem.nonlinearity.substitute(Variable::u, u);
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    problem.source = problem.source - (stiffness * u.derivative(space_variable(axis))).derivative(space_variable(axis));
  problem.initial_displacement = u.substitute(Variable::t, 0.0);
  problem.initial_velocity = u_t.substitute(Variable::t, 0.0);
  problem.boundary_value = u;
  problem.boundary_flux = stiffness * u.derivative(Variable::x1);
  return problem;
}

} // namespace wavecert::testing
