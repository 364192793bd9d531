#include "theory/stated_norms.h"

#include "sampling.h"

namespace wavecert::compare::paper {

double nonlinearity_c2_norm(const Problem& problem, double range) {
  Magnitude norm;
  for (const auto& order : partial_derivatives(problem.nonlinearity, variables_of(problem, Variable::u), 2))
    for (const Formula& derivative : order)
      norm = larger(norm, enclose(derivative, problem.region({-range, range})).magnitude());
  return norm.value();
}

PerResidual<Magnitude> stated_c2_norms(const Problem& problem, const NormBounds& network, double nonlinearity) {
  const auto norm = [&](const Formula& formula, unsigned n) { return Magnitude(smooth_norms(formula, problem, n)[n]); };
  const double d = problem.dimension();
  // ‖c² w‖_C³ ≤ stiffness ‖w‖_C³, by Leibniz's rule.
  const Magnitude stiffness =
      (problem.wave_speed.constant() ? 1 : 8) * norm(problem.wave_speed * problem.wave_speed, 3);

  PerResidual<Magnitude> norms;
  norms[initial] = 8 * (network[2].square() + norm(problem.initial_displacement, 2).square());
  norms[initial_velocity] = 8 * (network[3].square() + norm(problem.initial_velocity, 2).square());
  norms[initial_gradient] = 8 * d * (network[3].square() + norm(problem.initial_displacement, 3).square());
  norms[pde] = 4 * ((1 + d * stiffness) * network[4] + 4 * norm(problem.damping, 2) * network[3] +
                    nonlinearity * ((1 + network[1]).square() + network[2]) + norm(problem.source, 2))
                       .square();

  for (unsigned face = 0; face < 2 * problem.dimension(); ++face) {
    const auto include = [&](Residual residual, Magnitude mismatch) {
      norms[residual] = larger(norms[residual], 4 * mismatch.square());
    };
    switch (problem.boundary_kind(face)) {
    case BoundaryKind::dirichlet:
      include(boundary_velocity,
              network[3] + norm(on_face(problem.boundary_value, problem, face).derivative(Variable::t), 2));
      break;
    case BoundaryKind::neumann:
      include(boundary_flux, stiffness * network[3] + norm(on_face(problem.boundary_flux, problem, face), 2));
      break;
    case BoundaryKind::periodic:
      include(boundary_velocity, 2 * network[3]);
      include(boundary_flux, 2 * stiffness * network[3]);
    }
  }
  return norms;
}

} // namespace wavecert::compare::paper
