#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::pinn::fitting {

/// A product rule on Ω × (0,T), of which only some points may be used.
struct Sampling {
  Quadrature family = Quadrature::gauss;
  std::vector<Index> counts; ///< space, then time
  /// If set, about this many interior points, and a sixth as many on the boundary and at t = 0.
  std::optional<Index> most = {};
  unsigned draw = 0; ///< different draws select different points
};

/// The product of a rule in space and one in time, or a low-discrepancy selection from it with the weights scaled up.
/// Points are made on demand, so that a rank holds only its own.
class PointSet {
public:
  struct Batch {
    Points points;
    Array weights;
    Table normals; ///< empty unless on the boundary
  };

  /// `space` has no normals unless it is a boundary.
  PointSet(BoundaryRule space, LineRule time, std::optional<Index> most, unsigned draw);

  Index size() const { return size_; }
  Batch batch(Index begin, Index count) const;

private:
  Index position_of(Index point) const;

  BoundaryRule space_;
  LineRule time_;
  Index size_;
  std::vector<Index> digits_; ///< the sizes of the product's factors, fastest first; empty if all points are used
  Array steps_;               ///< of the Kronecker sequence, one for each digit
  double shift_;
};

struct TrainingPoints {
  PointSet interior, initial;
  std::vector<PointSet> dirichlet, neumann;
};

TrainingPoints training_points(const Problem& problem, const Sampling& sampling);

} // namespace wavecert::pinn::fitting
