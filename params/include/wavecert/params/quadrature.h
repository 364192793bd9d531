#pragma once

#include <wavecert/params/arrays.h>

#include <vector>

namespace wavecert {

enum class Quadrature { gauss, midpoint };

/// Ascending points and their weights, which add up to the length of the interval.
struct LineRule {
  Array points, weights;
};

LineRule line_rule(Quadrature family, Index count, double lower, double upper);

/// A Gauss rule of `count` points between each pair of neighbouring `breaks`.
LineRule composite_gauss_rule(const Array& breaks, Index count);

/// Points in space, one a row.
struct SpacePoints {
  Table coordinates;
  /// If not empty, the points are the tensor product of these, with the first axis running fastest.
  std::vector<Array> axes = {};

  Index size() const { return coordinates.rows(); }
  unsigned dimension() const { return static_cast<unsigned>(coordinates.cols()); }
};

SpacePoints tensor_points(std::vector<Array> axes);

/// Every point of `space` at every time; the space index runs fastest.
Points space_time_points(const SpacePoints& space, const Array& times);

struct SpaceRule : SpacePoints {
  Array weights;
};

SpaceRule tensor_rule(const std::vector<LineRule>& axes);

/// The weights that belong to space_time_points(space, time.points).
Array space_time_weights(const SpaceRule& space, const LineRule& time);

/// A rule on the part of the boundary that has one id. In one dimension it is a single point of weight 1.
struct BoundaryRule : SpaceRule {
  Table normals; ///< outward, of length 1
  unsigned id = 0;
};

} // namespace wavecert
