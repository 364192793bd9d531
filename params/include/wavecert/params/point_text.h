#pragma once

#include <wavecert/params/arrays.h>

#include <string>

namespace wavecert {

/// "x = 0.5, y = 1, t = 2" for a point in space and time, for messages.
std::string point_text(const Array& point, bool with_time = true);

} // namespace wavecert
