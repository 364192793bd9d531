#include "theory/hypotheses.h"

#include "theory/gronwall.h"
#include "theory/nonlinearity.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

namespace wavecert::compare::paper {
namespace {

void require_smooth(const char* name, const Formula& formula, const Problem& problem, unsigned order) {
  if (const auto kink = formula.constant() ? std::nullopt : find_kink(formula, problem, order))
    throw NotApplicable(fmt::format("{} must be of class C{}, and is not at {}", name, order,
                                    point_text(*kink, formula.depends_on(Variable::t))));
}

void require_smooth_constraints(const Problem& problem, const pinn::Network& network, unsigned order) {
  if (const pinn::Perceptron* perceptron = network.perceptron())
    for (const Formula& formula : {perceptron->offset, perceptron->factor})
      require_smooth("the network", formula, problem, order);
}

} // namespace

void require_energy_identity(const Problem& problem, const pinn::Network& network) {
  if (const auto kink = network.kink())
    throw NotApplicable(fmt::format("the network is not C2 ({}), so its residuals do not bound its error", *kink));
  require_smooth_constraints(problem, network, 2);
  // At a jump of c, div(c² ∇v) has a singular part that no residual sees.
  require_smooth("the wave speed", problem.wave_speed, problem, 0);
  if (const Regularity regularity = data_regularity(problem); !regularity.is_classical)
    throw NotApplicable("the solution is not classical: " + regularity.cause);
}

void require_midpoint_estimate(const Problem& problem, const pinn::Network& network, double range) {
  if (!problem.box())
    throw NotApplicable("the theorem needs a midpoint grid, which exists only on a box");
  require_smooth_constraints(problem, network, 4);
  require_smooth("the wave speed", problem.wave_speed, problem, 3);
  require_smooth("the damping", problem.damping, problem, 2);
  require_smooth("the source", problem.source, problem, 2);
  require_smooth("the initial displacement", problem.initial_displacement, problem, 3);
  require_smooth("the initial velocity", problem.initial_velocity, problem, 2);
  for (unsigned face = 0; face < 2 * problem.dimension(); ++face) {
    if (problem.boundary_kind(face) == BoundaryKind::dirichlet)
      require_smooth("the boundary value", on_face(problem.boundary_value, problem, face), problem, 3);
    if (problem.boundary_kind(face) == BoundaryKind::neumann)
      require_smooth("the boundary flux", on_face(problem.boundary_flux, problem, face), problem, 2);
  }
  if (nonlinearity_has_kink(problem, range, 2))
    throw NotApplicable("f must be of class C2 on the range of the network, and is not");
}

bool has_singular_corner(const Problem& problem) {
  // Dirichlet and Neumann sides are harmless where they meet at a right angle.
  const bool is_mixed =
      !problem.neumann_boundaries.empty() && problem.neumann_boundaries.size() < problem.domain->boundary_ids().size();
  return !problem.domain->is_convex() || (is_mixed && !problem.box());
}

} // namespace wavecert::compare::paper
