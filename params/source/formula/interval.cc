#include <wavecert/params/interval.h>
#include <wavecert/params/program.h>

#include <numbers>

namespace wavecert {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// `rounded` is the nearest double to an exact result, and `error` has the sign of exact − rounded.
Interval around(double rounded, double error) {
  if (std::isnan(rounded))
    return Interval::whole();
  return {error >= 0 ? rounded : std::nextafter(rounded, -infinity),
          error <= 0 ? rounded : std::nextafter(rounded, infinity)};
}

// The error terms below are exact unless something underflows or overflows. A NaN error widens both ends.
double trusted(double error, double size) {
  return std::abs(size) > 1e-280 && std::isfinite(size) ? error : std::numeric_limits<double>::quiet_NaN();
}

Interval exact_sum(double a, double b) {
  const double sum = a + b, part = sum - a;
  return around(sum, (a - (sum - part)) + (b - part));
}

Interval exact_product(double a, double b) {
  if (a == 0 || b == 0)
    return 0.0;
  return around(a * b, trusted(std::fma(a, b, -(a * b)), a * b));
}

Interval exact_quotient(double a, double b) {
  if (a == 0 || std::isinf(b))
    return 0.0;
  return around(a / b, trusted(trusted(std::fma(-(a / b), b, a) * sign(b), a), a / b));
}

// The result of a function of the C library at `argument`. All those used here are exact where they give 0 at 0.
Interval from_library(double value, double argument) {
  if (std::isnan(value))
    return Interval::whole();
  if (value == 0 && argument == 0)
    return 0.0;
  if (std::isinf(value))
    return around(value, std::numeric_limits<double>::quiet_NaN());
  const double margin = std::abs(value) * 5 * std::numeric_limits<double>::epsilon() + 1e-307;
  return {value - margin, value + margin};
}

Interval monotone(double (*function)(double), Interval a) {
  return hull(from_library(function(a.lower), a.lower), from_library(function(a.upper), a.upper));
}

Interval clamped(Interval a, double lower, double upper) {
  return {std::max(a.lower, lower), std::min(a.upper, upper)};
}

// Whether `a` may hold a point (phase + k·period)·π with a whole k.
bool meets_phase(Interval a, double phase, double period) {
  const Interval pi(std::numbers::pi, std::nextafter(std::numbers::pi, infinity));
  const Interval turns = (a / pi - phase) / period;
  return std::floor(turns.upper) >= turns.lower;
}

Interval wave(double (*function)(double), Interval a, double phase_of_maximum) {
  const Interval ends = clamped(monotone(function, a), -1, 1);
  return {meets_phase(a, phase_of_maximum + 1, 2) ? -1 : ends.lower,
          meets_phase(a, phase_of_maximum, 2) ? 1 : ends.upper};
}

// base^exponent for base ≥ 0 and exponent > 0.
Interval positive_power(double base, double exponent) {
  Interval result = base;
  if (exponent <= 16 && exponent == std::round(exponent))
    for (int factors = 1; factors < static_cast<int>(exponent); ++factors)
      result = result * base;
  else if (base != 1)
    result = from_library(std::pow(base, exponent), base);
  return clamped(result, 0, infinity);
}

} // namespace

Interval Interval::whole() {
  return {-infinity, infinity};
}

double Interval::magnitude() const {
  return std::max(std::abs(lower), std::abs(upper));
}

Interval hull(Interval a, Interval b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
}

Interval operator+(Interval a, Interval b) {
  return {exact_sum(a.lower, b.lower).lower, exact_sum(a.upper, b.upper).upper};
}

Interval operator-(Interval a) {
  return {-a.upper, -a.lower};
}

Interval operator-(Interval a, Interval b) {
  return a + -b;
}

Interval operator*(Interval a, Interval b) {
  return hull(hull(exact_product(a.lower, b.lower), exact_product(a.lower, b.upper)),
              hull(exact_product(a.upper, b.lower), exact_product(a.upper, b.upper)));
}

Interval operator/(Interval a, Interval b) {
  if (!(b.lower > 0 || b.upper < 0))
    return Interval::whole();
  return hull(hull(exact_quotient(a.lower, b.lower), exact_quotient(a.lower, b.upper)),
              hull(exact_quotient(a.upper, b.lower), exact_quotient(a.upper, b.upper)));
}

Interval signed_power(Interval a, double exponent) {
  if (exponent <= 0)
    return exponent == 0 ? sign(a) : 1.0 / signed_power(a, -exponent);
  const auto at = [&](double end) { return end < 0 ? -positive_power(-end, exponent) : positive_power(end, exponent); };
  return {at(a.lower).lower, at(a.upper).upper};
}

Interval power(Interval a, double exponent) {
  if (exponent <= 0)
    return exponent == 0 ? Interval(1.0) : 1.0 / power(a, -exponent);
  if (exponent != std::round(exponent) && a.lower < 0)
    return Interval::whole();
  return signed_power(std::fmod(exponent, 2) == 0 ? abs(a) : a, exponent);
}

Interval sqrt(Interval a) {
  return a.lower >= 0 ? clamped(monotone(std::sqrt, a), 0, infinity) : Interval::whole();
}

Interval exp(Interval a) {
  return clamped(monotone(std::exp, a), a.lower >= 0 ? 1 : 0, a.upper <= 0 ? 1 : infinity);
}

Interval log(Interval a) {
  return a.lower > 0 ? monotone(std::log, a) : Interval::whole();
}

Interval sin(Interval a) {
  return wave(std::sin, a, 0.5);
}

Interval cos(Interval a) {
  return wave(std::cos, a, 0);
}

Interval tan(Interval a) {
  return meets_phase(a, 0.5, 1) ? Interval::whole() : monotone(std::tan, a);
}

Interval asin(Interval a) {
  return monotone(std::asin, a);
}

Interval acos(Interval a) {
  return monotone(std::acos, a);
}

Interval atan(Interval a) {
  return monotone(std::atan, a);
}

Interval sinh(Interval a) {
  return monotone(std::sinh, a);
}

Interval cosh(Interval a) {
  return clamped(monotone(std::cosh, abs(a)), 1, infinity);
}

Interval tanh(Interval a) {
  return clamped(monotone(std::tanh, a), -1, 1);
}

Interval asinh(Interval a) {
  return monotone(std::asinh, a);
}

Interval erf(Interval a) {
  return clamped(monotone(std::erf, a), -1, 1);
}

Interval abs(Interval a) {
  return {a.contains(0) ? 0 : std::min(std::abs(a.lower), std::abs(a.upper)), a.magnitude()};
}

Interval sign(Interval a) {
  return {sign(a.lower), sign(a.upper)};
}

} // namespace wavecert
