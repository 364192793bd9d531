#pragma once

#include <wavecert/compare/results.h>

namespace wavecert::compare {

/// A limit on the H¹(0,T;L²) error that the user set.
struct Gate {
  std::string name; ///< of its Check
  double limit = 0;
  std::string origin; ///< where the limit comes from, in words
};

/// Sets the enclosure, the status of each bound, the diagnosis and the checks from what was measured.
void judge(Results& results, const std::vector<Gate>& gates = {});

/// Whether a bound exceeds the norm of the solution itself, so that it says nothing.
bool is_uninformative(const Bound& bound, const Results& results);

} // namespace wavecert::compare
