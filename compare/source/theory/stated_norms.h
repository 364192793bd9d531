#pragma once

#include "theory/network_norms.h"
#include "theory/residual_patches.h"

namespace wavecert::compare::paper {

/// The C² norm of f in x and u, on |u| ≤ range. Infinite if it could not be bounded.
double nonlinearity_c2_norm(const Problem& problem, double range);

/// The bounds (C.6) on ‖R²‖_C² for each residual, on a box. `network` bounds the network's Cⁿ norms, and
/// `nonlinearity` is the C² norm of f on the network's range.
PerResidual<Magnitude> stated_c2_norms(const Problem& problem, const NormBounds& network, double nonlinearity);

} // namespace wavecert::compare::paper
