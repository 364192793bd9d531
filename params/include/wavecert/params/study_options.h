#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

/// `subsection Study`.
struct StudyOptions {};

void declare(Section& section, StudyOptions& options);

} // namespace wavecert
