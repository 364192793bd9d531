#pragma once

#include <wavecert/params/interval.h>

#include <map>

namespace wavecert::compare::energy {

/// The function Σ coefficient · r^exponent of r ≥ 0, as a map from exponents to positive coefficients.
using PowerSum = std::map<double, double>;

/// Bounds |formula| on `region` with its range of u widened by r, for every r at once.
/// Nothing if the formula was not shown to grow at most like a power of u.
std::optional<PowerSum> majorant(const Formula& formula, const Region& region);

/// Whether the formula may be discontinuous in u on `region`, which Formula::derivative() would not show.
bool may_jump(const Formula& formula, const Region& region);

/// Encloses the range by one pass of interval arithmetic, which unlike enclose() takes an unbounded region.
Interval natural_range(const Formula& formula, const Region& region);

} // namespace wavecert::compare::energy
