#pragma once

#include "result/trajectory.h"

namespace wavecert::fem {

/// For each axis, a component of σ ≈ c²∇U in the layout of Trajectory::values. It is continuous: at each node, the
/// weighted mean over the cells that meet there. At the nodes of Neumann faces, σ·n is the boundary flux.
std::vector<Table> nodal_flux(const Problem& problem, const Trajectory& trajectory);

} // namespace wavecert::fem
