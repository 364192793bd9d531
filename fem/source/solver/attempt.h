#pragma once

#include "equation/signal.h"
#include "result/trajectory.h"

#include <wavecert/params/monitor.h>
#include <wavecert/params/reference_options.h>

namespace wavecert::fem {

/// One choice of the resolution.
struct Plan {
  unsigned degree = 1;
  std::vector<unsigned> parts; ///< of each coarse cell, along each axis
  Index steps = 1;             ///< of the coarsest run
  unsigned levels = 1;
  Index pieces = 1; ///< of the stored polynomial in time; at most `steps`
  Index stencil = 2;

  bool operator==(const Plan&) const = default;

  /// Plain Newmark needs a second run for its estimate.
  unsigned runs() const { return std::max(levels, 2U); }
  /// The degree of the run that the estimate in space compares with.
  unsigned companion_degree() const { return degree == 1 ? 2 : degree - std::max(degree < 6 ? 1U : 2U, degree / 4); }
};

/// Absolute, in the H¹(0,T;L²) norm.
struct Estimates {
  double space = 0;          ///< the finest run against one of another degree
  double extrapolation = 0;  ///< the last level against the one before
  double reconstruction = 0; ///< the polynomial in time against one from a narrower stencil
  double norm = 0;           ///< of the solution

  double total() const { return space + extrapolation + reconstruction; }
};

struct Attempt {
  Trajectory trajectory;
  Estimates estimates;
};

/// Solves the problem at one resolution. Throws StepFailure.
Attempt make_attempt(const Problem& problem, const DataEquations& data, const Plan& plan,
                     const ReferenceOptions& options, const Monitor& monitor);

} // namespace wavecert::fem
