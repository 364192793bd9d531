#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::compare::energy {

/// One condition on one axis of a box: a value at an end, or equal values at both.
/// A mismatch is removed with a linear profile that meets the condition with the value 1.
struct FaceCondition {
  unsigned axis;
  std::optional<unsigned> side; ///< 0 or 1; none if periodic
  double at_lower, at_upper;    ///< the profile at the ends
  Formula data;
};

/// The conditions on the function, in the order in which they must be imposed.
std::vector<FaceCondition> value_conditions(const Problem& problem);

/// The conditions on the flux, each for the component along its axis.
std::vector<FaceCondition> flux_conditions(const Problem& problem);

} // namespace wavecert::compare::energy
