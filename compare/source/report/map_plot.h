#pragma once

#include "report/gnuplot.h"

#include <wavecert/params/arrays.h>

namespace wavecert::compare::report {

/// One side of a map.
struct MapAxis {
  std::string label;
  double lower = 0, upper = 1;

  /// The centres of `count` pixels.
  Array centres(Index count) const;
};

/// A function on a rectangle, as an image.
struct Map {
  std::string title;
  MapAxis across, up;
  Table values;     ///< (across, up); blank where not finite
  Table marks = {}; ///< points to draw on top, one a row
};

struct MapRow {
  std::string label;
  std::vector<Map> maps;
  /// Each row of differences has a colour scale of its own. All other rows share one.
  bool is_difference = false;
};

/// Rows of equally many maps, each row with its colour bar.
Figure map_figure(const std::string& name, const std::string& caption, const std::vector<MapRow>& rows);

/// Sets of points in (x, y, t).
struct PointCloud {
  std::string title;
  std::vector<std::pair<std::string, Points>> sets;
};

Figure point_cloud_figure(const std::string& name, const std::string& caption, const std::vector<PointCloud>& clouds);

} // namespace wavecert::compare::report
