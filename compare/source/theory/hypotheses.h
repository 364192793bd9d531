#pragma once

#include <wavecert/params/problem.h>
#include <wavecert/pinn/network.h>

namespace wavecert::compare::paper {

/// Throws NotApplicable unless the energy identity holds for the error: the network and the solution have no kink.
void require_energy_identity(const Problem& problem, const pinn::Network& network);

/// Throws NotApplicable unless there is a midpoint grid and every residual is C². `range` bounds the network's values.
void require_midpoint_estimate(const Problem& problem, const pinn::Network& network, double range);

/// Whether a corner of the domain may make ∇u unbounded, however smooth the data.
bool has_singular_corner(const Problem& problem);

} // namespace wavecert::compare::paper
