#pragma once

#include <wavecert/fem/reference.h>

namespace wavecert::compare::energy {

/// A rule in space, and the means to make a function and a flux on it meet the boundary conditions exactly.
/// Both are given at space_time_points(rule(), times). Points of weight zero supply their boundary values.
class Lifting {
public:
  explicit Lifting(SpaceRule rule) : rule_(std::move(rule)) {}
  virtual ~Lifting() = default;

  const SpaceRule& rule() const { return rule_; }

  /// Imposes the Dirichlet data and periodicity. Jets::space_space follows only if is_smooth().
  virtual void match_values(Jets& jets, const Array& times) const = 0;
  /// Imposes the Neumann data and periodicity.
  virtual void match_flux(fem::Flux& flux, const Array& times) const = 0;
  /// Whether match_values() keeps a C² function C².
  virtual bool is_smooth() const { return false; }

private:
  SpaceRule rule_;
};

/// Blends each face's mismatch linearly across the box. `axes` are rules without the end points.
std::unique_ptr<Lifting> box_lifting(const Problem& problem, std::vector<LineRule> axes);

/// Blends the mismatch linearly along each radius, on a rule as fine as `counts`.
std::unique_ptr<Lifting> ball_lifting(const Problem& problem, const std::vector<Index>& counts);

/// Blends the mismatch into the cells that touch the boundary. No point of `interior` may lie on a cell's face.
std::unique_ptr<Lifting> mesh_lifting(const Problem& problem, SpaceRule interior);

} // namespace wavecert::compare::energy
