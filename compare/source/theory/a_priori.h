#pragma once

#include "theory/network_norms.h"

#include <wavecert/compare/theory.h>

namespace wavecert::compare::paper {

/// The norms of u that Theorem 4.1 takes.
struct SolutionNorms {
  double l2 = 0, h2 = 0;
  double top_seminorm = 0;         ///< |u| in H^{k+1}
  std::array<double, 3> suprema{}; ///< entry l: the norm in W^{l,∞}
};

/// Theorem 4.1 and Corollaries 4.2 and 4.3, in this order. Without `norms` they hold only widths and rates.
std::vector<Statement> approximation_statements(const Parameters& parameters,
                                                const std::optional<SolutionNorms>& norms);

/// Throws InputError if the requested k is too small for the dimension.
Statement theorem_4_9(const Parameters& parameters);

/// Lemmas B.2 and B.3, in this order.
std::vector<Statement> network_statements(const Architecture& architecture);

} // namespace wavecert::compare::paper
