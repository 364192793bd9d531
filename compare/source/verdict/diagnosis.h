#pragma once

#include <wavecert/compare/results.h>

namespace wavecert::compare {

/// Which condition the network misses, when and where its error grows, and what limits the run, in sentences.
std::vector<std::string> diagnose(const Results& results);

} // namespace wavecert::compare
