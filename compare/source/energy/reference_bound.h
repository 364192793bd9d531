#pragma once

#include <wavecert/compare/bound.h>
#include <wavecert/fem/reference.h>

namespace wavecert::compare::energy {

/// Throws NoCertificate if an assumption fails.
Bound reference_bound(const Problem& problem, const fem::Reference& reference, const Monitor& monitor);

} // namespace wavecert::compare::energy
