#pragma once

#include <wavecert/compare/assumptions.h>

namespace wavecert::compare::paper {

/// Whether the initial data, the equation and the boundary data agree at t = 0, up to ∂ₜ⁴u.
Assumption check_compatibility(const Problem& problem);

} // namespace wavecert::compare::paper
