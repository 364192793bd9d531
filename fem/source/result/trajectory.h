#pragma once

#include "space/space.h"
#include "time/time_basis.h"

namespace wavecert::fem {

/// A finite-element function of space and time.
struct Trajectory {
  Space space;
  TimeBasis time;
  /// A row for each node, and the columns that TimeBasis describes.
  Table values;
};

} // namespace wavecert::fem
