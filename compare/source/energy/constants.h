#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::compare::energy {

/// What the domain, its boundary conditions and the coefficients contribute. Each number errs on the safe side.
/// Below, e vanishes on the Dirichlet boundary, ‖c∇e‖² + ν‖e‖² ≤ 1, and `frequency` is ω = (λ₁ + ν)^½.
class Constants {
public:
  /// Throws NoCertificate if the wave speed or the damping has no usable bound.
  explicit Constants(const Problem& problem);

  Interval speeds;
  double least_damping = 0;
  double eigenvalue = 0; ///< λ₁, a lower bound on the spectrum of −div c²∇

  /// The largest j for which moment() exists.
  double largest_exponent() const;
  /// G_j ≥ ‖|e|^j‖, for 1 ≤ j ≤ largest_exponent().
  double moment(double exponent, Interval frequency) const;
  /// A bound on sup|e|, in one dimension.
  double supremum(Interval frequency) const;

private:
  /// α/ω + jκ/(c√d), the cost of one more power of e in the Gagliardo–Nirenberg argument.
  Interval next_power(Interval exponent, Interval frequency) const;

  unsigned dimension_;
  bool is_all_dirichlet_, is_box_;
  // On a line along any axis, |φ| ≤ α_i ∫|φ| + κ ∫|φ'|.
  Interval mean_weight_ = 0;  ///< α, the mean of the α_i
  double slope_weight_ = 0.5; ///< κ
};

} // namespace wavecert::compare::energy
