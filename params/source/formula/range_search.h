#pragma once

#include <wavecert/params/interval.h>
#include <wavecert/params/program.h>

namespace wavecert {

/// Encloses each formula of the program on a region, without subdividing it. A formula that may be undefined there
/// gives Interval::whole(), and so do all that follow it.
std::vector<Interval> evaluate_on(const Program& program, const Region& region);

struct Range {
  Interval enclosure;           ///< holds every value
  Interval attained;            ///< lies between values that were found
  std::array<Region, 2> places; ///< the points at which those were found
};

/// Branch and bound for both ends of the range, as enclose() describes.
Range search_range(const Formula& formula, const Region& region, double tolerance);

} // namespace wavecert
