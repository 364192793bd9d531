#pragma once

#include "energy/constants.h"
#include "energy/settling.h"

#include <wavecert/compare/bound.h>

namespace wavecert::compare::energy {

/// Turns a NoCertificate into a bound that is not applicable.
Bound unless_refused(const std::function<Bound()>& work);

/// The numerically evaluated bound from a settled quadrature, or why there is none.
Bound conclude(const Problem& problem, const Constants& constants, const Settled& settled);

/// Any bound beats none, and one without a condition beats one with.
bool is_sharper(const Bound& candidate, const Bound& other);

} // namespace wavecert::compare::energy
