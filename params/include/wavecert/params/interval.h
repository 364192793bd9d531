#pragma once

#include <wavecert/params/formula.h>

#include <array>

namespace wavecert {

/// A set of reals that encloses the exact result of each operation. Arithmetic is rounded outwards; the C library's
/// functions are trusted to 4 units in the last place. Where an operation may be undefined, the result is whole().
struct Interval {
  double lower = 0, upper = 0;

  Interval(double point = 0) : lower(point), upper(point) {}
  Interval(double lower_end, double upper_end) : lower(lower_end), upper(upper_end) {}
  static Interval whole();

  bool contains(double value) const { return lower <= value && value <= upper; }
  double middle() const { return lower / 2 + upper / 2; }
  double width() const { return upper - lower; }
  /// The largest absolute value.
  double magnitude() const;
};

Interval hull(Interval a, Interval b);
Interval operator+(Interval a, Interval b);
Interval operator-(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
Interval operator/(Interval a, Interval b);
Interval operator-(Interval a);
Interval power(Interval a, double exponent);
Interval signed_power(Interval a, double exponent);
Interval sqrt(Interval a);
Interval exp(Interval a);
Interval log(Interval a);
Interval sin(Interval a);
Interval cos(Interval a);
Interval tan(Interval a);
Interval asin(Interval a);
Interval acos(Interval a);
Interval atan(Interval a);
Interval sinh(Interval a);
Interval cosh(Interval a);
Interval tanh(Interval a);
Interval asinh(Interval a);
Interval erf(Interval a);
Interval abs(Interval a);
Interval sign(Interval a);

/// One interval for each Variable.
struct Region {
  std::array<Interval, variable_count> sides;

  Interval& operator[](Variable variable) { return sides[static_cast<unsigned>(variable)]; }
  const Interval& operator[](Variable variable) const { return sides[static_cast<unsigned>(variable)]; }
};

/// Encloses the range of `formula` on `region`. Bisects until each end is within `tolerance` (relative to the
/// magnitude) of a value that is attained, or a few thousand boxes are spent. Infinite where it may be undefined.
Interval enclose(const Formula& formula, const Region& region, double tolerance = 1e-3);

} // namespace wavecert
