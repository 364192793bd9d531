#pragma once

#include <wavecert/compare/assumptions.h>

namespace wavecert::compare::paper {

/// The smallest k that the paper admits. The assumptions are checked for it.
constexpr unsigned least_regularity = 4;

/// Assumption (A2): f is C³, and |Dⁱ ∂ᵤʲ f| ≤ c |u|^max(r+1−j, 0) for i + j ≤ 3.
struct Growth {
  AssumptionStatus status = AssumptionStatus::unknown;
  std::string reason;
  /// The rest is set if the assumption is met.
  double r = 0, c = 0;
  double kappa = 0; ///< |f_u| ≤ κ |u|^r
};

Growth derive_growth(const Problem& problem);

/// γ of (4.6), in d space dimensions.
constexpr double interpolation_exponent(double d, double r) {
  return r * (d + 1) / (4 * (r + 1));
}

/// Whether f, or one of its derivatives up to `order`, jumps or is unbounded where |u| ≤ range.
bool nonlinearity_has_kink(const Problem& problem, double range, unsigned order);

/// A Lipschitz constant of f in u, on |u| ≤ range. The range may be infinite.
std::optional<double> lipschitz_constant(const Problem& problem, double range);

} // namespace wavecert::compare::paper
