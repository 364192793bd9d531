#pragma once

#include "energy/correction.h"
#include "energy/resolution.h"

#include <wavecert/compare/bound.h>

namespace wavecert::compare::energy {

/// A numerically evaluated bound, and what the rigorous mode takes over from it.
struct Estimate {
  Bound bound;
  std::optional<Correction> correction;
  Resolution resolution; ///< the degrees of the correction; without one, a rule that resolves the residual
};

/// The sharper of the bounds without and with a correction. Throws NoCertificate if an assumption fails.
Estimate network_bound(const Problem& problem, const pinn::Network& network, double tolerance, const Monitor& monitor);

} // namespace wavecert::compare::energy
