#pragma once

#include "result/cell_search.h"
#include "space/cell_function.h"

namespace wavecert::fem {

/// Those points of a batch that lie in one cell.
struct Patch {
  Index cell = 0;
  UnitPoints points;
  std::vector<Index> rows; ///< where each point is in the batch
};

/// For each point, its cell and its unit coordinates there. The cell is −1 if another rank has the point.
struct Locations {
  std::vector<int> cells;
  Table unit;

  /// The points at `rows`, which share a cell.
  Patch patch(std::span<const Index> rows) const;
};

/// Finds the cells of points. On a box, a point outside goes to the nearest cell; elsewhere, its unit coordinates are
/// NaN. Thread-safe on one rank, and collective on several.
class Locator {
public:
  explicit Locator(const Space& space);

  /// Columns beyond the dimension are ignored.
  Locations locate(const Table& points) const;

  /// This rank's points, in patches of a size that fits the cache. A tensor product on a box stays one.
  std::vector<Patch> patches(const SpacePoints& points) const;

  /// The most points that a patch of scattered points should have.
  static constexpr Index patch_size = 168;

private:
  /// On a box: the position of the cell along an axis and the unit coordinate in it; the cell at a lattice number.
  std::pair<Index, double> place(unsigned axis, double coordinate) const;
  int cell_at(Index number) const;
  Locations locate_in_box(const Table& points) const;
  std::vector<Patch> tensor_patches(const std::vector<Array>& axes) const;

  const Space& space_;
  /// On a box: the lattice number of each cell and the cell, sorted.
  std::vector<std::pair<Index, int>> lattice_;
  std::optional<CellSearch> search_;
};

/// Calls `visit` in parallel for the runs of at most `most` rows that have the same key, unless it is negative.
void for_each_group(const std::vector<Index>& keys, Index most,
                    const std::function<void(std::span<const Index> rows)>& visit);

} // namespace wavecert::fem
