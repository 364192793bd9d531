#pragma once

#include <Eigen/Core>

namespace wavecert {

using Index = Eigen::Index;

/// One number for each point.
using Array = Eigen::ArrayXd;

/// One row for each point. Columns are contiguous, so that pointwise arithmetic vectorises.
using Table = Eigen::ArrayXXd;

/// Points in space and time: the columns are the space coordinates, then t.
using Points = Table;

constexpr unsigned max_dimension = 5;

} // namespace wavecert
