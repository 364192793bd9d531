#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

/// `subsection Reference`. What is not set is chosen to meet the tolerance.
struct ReferenceOptions {
  double tolerance = 1e-6;
  std::optional<unsigned> degree;
  std::vector<unsigned> cells;
  std::optional<unsigned> time_steps;
  std::optional<unsigned> extrapolation_levels;
};

void declare(Section& section, ReferenceOptions& options);

} // namespace wavecert
