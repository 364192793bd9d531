#pragma once

#include "theory/magnitude.h"
#include "theory/residual_patches.h"

#include <wavecert/compare/norms.h>

namespace wavecert::compare::paper {

/// Thrown inside this folder when a bound cannot be proved. It becomes the bound's reason.
struct NotApplicable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What the three bounds take from one residual: an integral, and what its quadrature may have missed.
/// Both are squared norms, except on the boundary, where they are norms.
struct ResidualSize {
  Magnitude sum, remainder;
};

/// The estimate that Theorems 4.6 and 4.8 share: error² ≤ 𝒞 T exp(T K (1 + Ĉ + 2√T / C_pw²)).
class Gronwall {
public:
  /// Without `error`, f needs a global Lipschitz constant. Throws NotApplicable.
  Gronwall(const Problem& problem, const ErrorNorms* error);

  /// The factor of ‖R_u0‖² in 𝒞.
  double initial_weight() const { return 2 / (poincare_ * poincare_); }

  /// `gradient` and `velocity` bound |∇e| and |e_t| on the boundary. Throws NotApplicable if the result is not finite.
  Bound bound(const PerResidual<ResidualSize>& sizes, Magnitude gradient, Magnitude velocity) const;

private:
  void bound_nonlinearity(const Problem& problem, const ErrorNorms* error);

  double end_time_, surface_;
  double poincare_;      ///< C_pw
  double k_;             ///< K
  double speed_squared_; ///< sup c²
  double c_hat_ = 0;
  Bound record_; ///< the constants and choices that every bound starts with
};

} // namespace wavecert::compare::paper
