#pragma once

#include <wavecert/params/domain.h>
#include <wavecert/params/formula.h>
#include <wavecert/params/interval.h>

#include <set>

namespace wavecert {

enum class BoundaryKind { dirichlet, neumann, periodic };

/// u_tt − div(c(x)² ∇u) + a(x) u_t + f(x,u) = g(x,t) on Ω × (0,T), with its data.
/// An exact solution is no part of it, so that neither solver can see one.
struct Problem {
  std::shared_ptr<const Domain> domain;
  double end_time = 1;
  Formula wave_speed = 1.0;     ///< c(x)
  Formula damping;              ///< a(x)
  Formula nonlinearity;         ///< f(x,u)
  Formula source;               ///< g(x,t)
  Formula initial_displacement; ///< u0(x)
  Formula initial_velocity;     ///< u1(x)
  Formula boundary_value;       ///< u on the Dirichlet boundary; meaningless elsewhere
  Formula boundary_flux;        ///< c² ∂u/∂n on the Neumann boundary; meaningless elsewhere
  std::set<unsigned> neumann_boundaries;
  std::set<unsigned> periodic_directions; ///< axes of a box, from 0

  unsigned dimension() const { return domain->dimension(); }
  /// Null unless the domain has that shape.
  const Box* box() const { return dynamic_cast<const Box*>(domain.get()); }
  const Ball* ball() const { return dynamic_cast<const Ball*>(domain.get()); }
  BoundaryKind boundary_kind(unsigned id) const;
  bool is_all_dirichlet() const { return neumann_boundaries.empty() && periodic_directions.empty(); }

  /// The bounding box of Ω × [0,T], with `unknown` as the range of u.
  Region region(Interval unknown = {}) const;
};

/// Text to store with a result, so that later runs can tell whether it belongs to their problem.
std::string problem_identity(const Problem& problem);

/// What differs between `problem` and a stored identity, in words; nothing if they are the same problem.
std::optional<std::string> identity_difference(const Problem& problem, const std::string& stored_identity);

} // namespace wavecert
