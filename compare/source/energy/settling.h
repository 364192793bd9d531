#pragma once

#include "energy/sampler.h"

namespace wavecert::compare::energy {

/// The largest relative change between two rules that counts as settled, and the factor on the norms that covers it.
constexpr double largest_change = 0.025, quadrature_margin = 1.1;

/// Limits the memory: the values at all points of one time are held at once.
constexpr double most_space_points = 4e6;

struct Rule {
  std::unique_ptr<Lifting> space;
  LineRule time;
  /// Gauss points along each axis and in time, on which to look for a layer. A polynomial hides none.
  std::vector<Index> counts = {};
};

struct Settled {
  History history;
  double change = 0; ///< relative, in the last refinement
  unsigned level = 0;
  Index space_points = 0;
};

/// Measures on rule(0), rule(1), ... until two in a row agree to `tolerance`. `rule` returns nothing once it would be
/// too large; if the change is then above largest_change, this throws NoCertificate.
Settled settle(const Problem& problem, const Approximation& approximation,
               const std::function<std::optional<Rule>(unsigned level)>& rule, double tolerance,
               const Monitor& monitor);

} // namespace wavecert::compare::energy
