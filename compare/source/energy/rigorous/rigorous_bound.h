#pragma once

#include "energy/network_bound.h"

namespace wavecert::compare::energy {

/// Proves a bound close to `estimate`, on ever smaller patches. Throws NoCertificate where that cannot be done.
Bound rigorous_bound(const Problem& problem, const pinn::Network& network, const Estimate& estimate,
                     const Monitor& monitor);

} // namespace wavecert::compare::energy
