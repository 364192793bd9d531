#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

/// `subsection Theory`.
struct TheoryOptions {};

void declare(Section& section, TheoryOptions& options);

} // namespace wavecert
