#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace wavecert::compare::paper {

/// A number ≥ 0, held as its logarithm: the paper's constants overflow a double. NaN passes through every operation.
class Magnitude {
public:
  Magnitude(double value = 0) : log10_(std::log10(value)) {}

  static Magnitude from_log10(double exponent) {
    Magnitude result;
    result.log10_ = exponent;
    return result;
  }
  static Magnitude exp(double exponent) { return from_log10(exponent / std::log(10.0)); }

  /// Zero gives the logarithm of the smallest double, since JSON has no infinity.
  double log10() const { return is_zero() ? std::log10(std::numeric_limits<double>::min()) : log10_; }
  double value() const { return std::pow(10.0, log10_); }
  bool is_zero() const { return log10_ == -std::numeric_limits<double>::infinity(); }
  bool is_finite() const { return std::isfinite(log10()); }

  Magnitude pow(double exponent) const { return exponent == 0 ? 1 : from_log10(log10_ * exponent); }
  Magnitude square() const { return pow(2); }
  Magnitude sqrt() const { return pow(0.5); }

  friend Magnitude operator*(Magnitude a, Magnitude b) { return from_log10(a.log10_ + b.log10_); }
  friend Magnitude operator/(Magnitude a, Magnitude b) { return from_log10(a.log10_ - b.log10_); }
  friend Magnitude larger(Magnitude a, Magnitude b) { return a.log10_ > b.log10_ || std::isnan(a.log10_) ? a : b; }
  friend Magnitude operator+(Magnitude a, Magnitude b) {
    const Magnitude top = larger(a, b);
    return top.is_zero() || !top.is_finite() ? top : top * ((a / top).value() + (b / top).value());
  }

private:
  double log10_;
};

} // namespace wavecert::compare::paper
