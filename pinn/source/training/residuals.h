#pragma once

#include "training/ansatz.h"
#include "training/sampling.h"

namespace wavecert::pinn::fitting {

/// Factors on the residuals, in front of the quadrature weights. The paper's are all 1.
struct ResidualWeights {
  double boundary = 1, boundary_velocity = 1, flux = 1;
  double initial = 1, initial_velocity = 1, initial_gradient = 1;

  /// Gives each residual the units of the equation's, so that training does not depend on the problem's units.
  static ResidualWeights balanced(const Scales& scales);
};

/// This rank's rows of one residual. With ξ the network's scaled inputs and v = offset + factor · N(ξ), a row is
///
///     multiplier · N + Σ_j (s_j ∂_j² N + b_j ∂_j N) + shift + root_weight · f(x, v),
///
/// with s and f only in the equation's rows. Rows of zeros fill the last block of the kernels.
struct ResidualRows {
  Table inputs;       ///< ξ
  Table first_order;  ///< b
  Table second_order; ///< s
  Array multiplier, shift;
  // Only where there is an f.
  Table positions; ///< x
  Array root_weight, offset, factor;

  Index size() const { return inputs.rows(); }
};

struct Residuals {
  std::vector<ResidualRows> terms;
  Index points = 0; ///< over all ranks
  Index rows = 0;   ///< over all ranks
};

/// The equation, and every condition that the ansatz does not meet. Throws InputError where the data are not finite.
Residuals make_residuals(const Problem& problem, const Scales& scales, const Ansatz& ansatz,
                         const ResidualWeights& weights, const Sampling& sampling);

} // namespace wavecert::pinn::fitting
