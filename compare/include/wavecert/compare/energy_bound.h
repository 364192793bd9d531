#pragma once

#include <wavecert/compare/bound.h>
#include <wavecert/fem/reference.h>
#include <wavecert/params/comparison_options.h>
#include <wavecert/pinn/network.h>

namespace wavecert::compare {

/// Bounds the error of a network from its residuals alone. The status is `unchecked` or `not_applicable`.
Bound energy_bound(const Problem& problem, const pinn::Network& network, const ComparisonOptions& options = {},
                   const Monitor& monitor = {});

/// The same bound on the error of the finite-element reference.
Bound certify_reference(const Problem& problem, const fem::Reference& reference, const Monitor& monitor = {});

} // namespace wavecert::compare
