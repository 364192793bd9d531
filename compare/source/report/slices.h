#pragma once

#include "report/map_plot.h"

#include <wavecert/params/field.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare::report {

/// A plane of space at several times. In one dimension, the whole of space and time instead.
struct Slice {
  Array through; ///< a point of the plane
  Array times;
  unsigned across = 0, up = 1; ///< its two axes, ascending
};

/// The x–y plane at `count` times from 0 to T. Above two dimensions it goes where `field` is largest, since a plane
/// through the centre is often a node.
Slice representative_slice(const Problem& problem, const Field& field, Index count);

/// A sentence that says where the slice lies; empty in one and two dimensions.
std::string slice_position(const Slice& slice);

/// One map for each time, blank outside the domain.
std::vector<Map> sample_maps(const Problem& problem, const Field& field, const Slice& slice);

std::vector<Map> difference(std::vector<Map> maps, const std::vector<Map>& subtracted);

/// x, y, z up to three dimensions, and x1, x2, ... above.
std::string axis_name(unsigned axis, unsigned dimension);

} // namespace wavecert::compare::report
