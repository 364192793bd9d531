#pragma once

#include <wavecert/params/quadrature.h>

#include <functional>

namespace wavecert::compare::paper {

/// A function on a box in space and time. Where lower = upper an axis is fixed, as on a face or at t = 0.
struct Patch {
  Array lower, upper;
  std::function<Array(const Points&)> function;
};

/// The union of patches that have equally many free axes.
using Patches = std::vector<Patch>;

/// The midpoint rule on a set errs by at most `constant` ‖φ‖_C² · points^(−2/dimension).
struct MidpointError {
  double points = 0, dimension = 1, constant = 0;

  double decay() const;
};

/// `counts` has one entry for each axis of space and time, in this and the next function.
MidpointError midpoint_error(const Patches& patches, const std::vector<Index>& counts);

double integrate(const Patches& patches, Quadrature family, const std::vector<Index>& counts);

/// The largest partial derivative up to order 2 along the patches, from finite differences at sampled points.
/// NaN if the function is NaN at one of them.
double measure_c2_norm(const Patches& patches);

/// The finest grid with equally many points on each axis and at most 20000 inside, on the boundary and at t = 0.
std::vector<Index> default_midpoint_grid(unsigned dimension);

} // namespace wavecert::compare::paper
