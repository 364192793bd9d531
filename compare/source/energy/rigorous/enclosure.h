#pragma once

#include "energy/constants.h"
#include "energy/correction.h"
#include "energy/history.h"

#include <wavecert/params/monitor.h>
#include <wavecert/pinn/network.h>

namespace wavecert::compare::energy {

/// Encloses what Sampler::measure() estimates, by Taylor models on a box in one or two dimensions.
/// `pieces` counts the patches along each axis, then the steps, which must divide the slabs of `correction`.
/// Nothing if some enclosure is unbounded. Throws NoCertificate if u0 may miss the boundary data.
std::optional<History> enclose_history(const Problem& problem, const Constants& constants,
                                       const pinn::Perceptron& perceptron, const Correction* correction,
                                       const std::vector<Index>& pieces, const Monitor& monitor);

} // namespace wavecert::compare::energy
