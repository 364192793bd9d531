#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::pinn::fitting {

/// Rough sizes of the solution, estimated from the data alone.
struct Scales {
  Array center, half_sides; ///< of the bounding box of Ω × [0,T]
  Array phases;             ///< for each axis and time, the radians that the solution turns through on half a side
  Array least_points;       ///< for each axis and time, the points that resolve both the phases and the data
  double speed = 1;
  double frequency = 1; ///< angular
  double amplitude = 1; ///< of u
  double residual = 1;  ///< the L² norm of u_tt, against which residuals are judged
};

Scales estimate_scales(const Problem& problem);

/// The points of the Dirichlet or Neumann boundary, at every time of `times`. Empty if there are none.
Points boundary_samples(const Problem& problem, BoundaryKind kind, const std::vector<Index>& counts,
                        const Array& times);

} // namespace wavecert::pinn::fitting
