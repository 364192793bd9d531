#pragma once

#include <wavecert/params/problem.h>

namespace wavecert {

/// A place in Ω × [0,T] beside which `formula` (in x and t) is undefined or unbounded.
std::optional<Array> find_pole(const Formula& formula, const Problem& problem);

} // namespace wavecert
