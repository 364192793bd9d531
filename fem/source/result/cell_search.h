#pragma once

#include "space/space.h"

namespace wavecert::fem {

/// Finds points in cells of any shape: a uniform grid of bins gives the candidates, and Newton's method inverts
/// their maps.
class CellSearch {
public:
  explicit CellSearch(const Space& space);

  struct Match {
    int cell;
    Eigen::Array3d unit; ///< NaN if the point is outside the domain or far from this rank's cells
    double excess;       ///< how far the unit coordinates lie outside [0, 1]
  };
  Match find(const Array& point) const;

private:
  Match invert(int cell, const Eigen::Array3d& point) const;
  Eigen::Array3i bin_of(const Eigen::Array3d& point) const;
  Index bin_number(const Eigen::Array3i& bin) const;

  const Space& space_;
  /// For each cell, a box around it, with room for the boundary that its polynomial misses, and its centre.
  Eigen::Array3Xd lower_, upper_, centres_;
  Eigen::Array3d origin_, bin_width_;
  Eigen::Array3i bin_counts_;
  std::vector<std::vector<int>> bins_;
};

} // namespace wavecert::fem
