#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

/// `subsection Comparison`.
struct ComparisonOptions {
  double tolerance = 1e-3;
  bool rigorous = false;
  double enclosure_ratio = 1.02;
  double baseline_tolerance = 0.05;
};

void declare(Section& section, ComparisonOptions& options);

} // namespace wavecert
