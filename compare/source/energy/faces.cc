#include "energy/faces.h"

namespace wavecert::compare::energy {
namespace {

std::vector<FaceCondition> conditions_of(const Problem& problem, BoundaryKind kind, const Formula& on_lower,
                                         const Formula& on_upper) {
  // Periodic axes go first: the other data are periodic, so matching them keeps what was gained.
  std::vector<FaceCondition> conditions;
  conditions.reserve(2 * problem.dimension());
  for (const unsigned axis : problem.periodic_directions)
    conditions.push_back({axis, std::nullopt, -0.5, 0.5, 0.0});
  for (unsigned id = 0; id < 2 * problem.dimension(); ++id) {
    if (problem.boundary_kind(id) != kind)
      continue;
    // A profile that need not vanish on the opposite face is constant.
    const double opposite = problem.boundary_kind(id ^ 1U) == kind ? 0 : 1;
    conditions.push_back(id % 2 == 0 ? FaceCondition{id / 2, 0, 1, opposite, on_lower}
                                     : FaceCondition{id / 2, 1, opposite, 1, on_upper});
  }
  return conditions;
}

} // namespace

std::vector<FaceCondition> value_conditions(const Problem& problem) {
  return conditions_of(problem, BoundaryKind::dirichlet, problem.boundary_value, problem.boundary_value);
}

std::vector<FaceCondition> flux_conditions(const Problem& problem) {
  return conditions_of(problem, BoundaryKind::neumann, -problem.boundary_flux, problem.boundary_flux);
}

} // namespace wavecert::compare::energy
