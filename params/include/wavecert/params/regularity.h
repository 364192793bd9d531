#pragma once

#include <wavecert/params/problem.h>

namespace wavecert {

/// How smooth the data let the solution be. Found by sampling, so numerically evaluated.
struct Regularity {
  /// The solution has no kink: the data are C² and meet the boundary conditions at t = 0 in value and velocity.
  /// Without this, exact constraints would copy a kink into the network.
  bool is_classical = true;
  /// Why the solution has limited smoothness, in words; empty if no cause was found. It may be set for a classical
  /// solution, whose second derivatives then jump.
  std::string cause;
  /// At t = 0 the data meet the boundary conditions up to the second derivatives, which otherwise jump along a front.
  bool is_compatible = true;
};

Regularity data_regularity(const Problem& problem);

/// A place in Ω × [0,T] where `formula` (in x and t) or one of its derivatives up to `order` jumps or is unbounded.
std::optional<Array> find_kink(const Formula& formula, const Problem& problem, unsigned order);

/// For each axis (space, then time), the length on which the data vary: the side, unless some formula of the problem
/// has a narrower feature. Found by interval arithmetic, so a bump between sample points is not missed.
Array data_length_scales(const Problem& problem);

} // namespace wavecert
