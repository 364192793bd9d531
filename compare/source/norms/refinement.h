#pragma once

#include <wavecert/compare/norms.h>

namespace wavecert::compare::norms {

/// Rules in space and time.
struct Grid {
  Grid(const Problem& problem, const std::vector<Index>& points_per_axis, Quadrature rule = Quadrature::gauss);

  Quadrature family;
  std::vector<Index> counts; ///< space, then time
  SpaceRule space;
  LineRule time;
};

/// Calls `visit(first, times)` for consecutive runs of `all_times`, short enough to keep memory bounded.
void for_each_time_batch(Index space_size, const Array& all_times,
                         const std::function<void(Index first, const Array& times)>& visit);

/// For each time, Σ weights · values; the space index of `values` runs fastest.
Array space_integrals(const Array& weights, const Array& values);

/// Throws ComputationError with the first point at which `values` is not finite.
void require_finite(const Array& values, const SpacePoints& space, const Array& times, const char* subject);

struct Measurement {
  Array norms;
  Array noise; ///< for each norm, a change that does not matter
};

/// Calls `measure` on finer and finer grids until its norms settle. The first grid already resolves the problem's data
/// and the neurons of a network, since two coarse rules can agree by missing the same feature. The second has at least
/// `least_counts` points.
Settling refine_until_settled(const Problem& problem, const Field& approximation, double tolerance,
                              const Monitor& monitor, const std::function<Measurement(const Grid&)>& measure,
                              const std::vector<Index>& least_counts = {});

} // namespace wavecert::compare::norms
