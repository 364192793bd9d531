#pragma once

#include <wavecert/params/interval.h>

#include <stdexcept>
#include <vector>

/// The parts of the energy bound. docs/energy-bound.md derives them, and defines the symbols in the comments.
namespace wavecert::compare::energy {

/// The estimates do not apply; the message says why.
struct NoCertificate : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Initial values are limits from the right, which differ from those at 0 for data such as max(t, 0).
constexpr double just_after_start = 1e-100;

/// Norms over Ω on one step in time. All but `gap` are root mean squares over the step.
struct Step {
  double width = 0;
  double residual = 0; ///< ‖R‖
  double gap = 0;      ///< the largest m = ‖(σ − c²∇ṽ)/c‖
  double gap_rate = 0; ///< s = ‖(σ_t − c²∇ṽ_t)/c‖
  double distance = 0; ///< (‖z‖² + ‖z_t‖²)^½ for the explicit part z = v − ṽ of the error
  Interval slopes;     ///< the range of f_u(x, ṽ)
};

/// All that the bound needs to know of an approximation, whether sampled or enclosed.
struct History {
  double initial_energy = 0; ///< (‖ṽ_t − u1‖² + ‖(σ − c²∇u0)/c‖²)^½ at t = 0
  double initial_value = 0;  ///< ‖ṽ − u0‖ at t = 0
  Interval values;           ///< the range of ṽ
  std::vector<Step> steps;
};

/// Only upper ends matter for a bound. Dropping the lower one keeps rounding from making a radicand negative.
inline Interval upper_root(Interval square) {
  return sqrt(Interval(square.upper));
}

inline Interval upper_hypot(Interval a, Interval b) {
  return upper_root(a * a + b * b);
}

} // namespace wavecert::compare::energy
