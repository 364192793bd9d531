#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

enum class Preconditioner { diagonalisation, banded, jacobi, multigrid };

/// `subsection Reference`. What is not set is chosen to meet the tolerance.
struct ReferenceOptions {
  double tolerance = 1e-6;
  std::optional<unsigned> degree;
  std::vector<unsigned> cells;
  std::optional<unsigned> time_steps;
  std::optional<unsigned> extrapolation_levels;
  std::optional<Preconditioner> preconditioner;
  /// The most unknowns × time steps that the automatic choice spends on one attempt.
  std::optional<double> work_limit;
};

void declare(Section& section, ReferenceOptions& options);

} // namespace wavecert
