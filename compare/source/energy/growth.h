#pragma once

#include "energy/constants.h"
#include "energy/history.h"

#include <wavecert/compare/bound.h>

namespace wavecert::compare::energy {

/// Integrates the differential inequality for the error's energy from above, in interval arithmetic, with the shift ν
/// and the linearisation of f that give the least bound.
/// Throws NoCertificate if none of them reaches the end time.
Bound bound_growth(const Problem& problem, const Constants& constants, const History& history);

} // namespace wavecert::compare::energy
