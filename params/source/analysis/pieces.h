#pragma once

#include <wavecert/params/interval.h>

namespace wavecert {

/// `if`, `min`, `abs` and their like divide a region into pieces, on each of which the formula is smooth. For each
/// Variable, this is the least extent of a piece; infinite where nothing is divided. No derivative shows such a length.
std::array<double, variable_count> narrowest_pieces(const Formula& formula, const Region& region);

} // namespace wavecert
