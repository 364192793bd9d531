#pragma once

#include "job.h"

namespace wavecert::cli {

/// The command is "help" or "version" for those options. Throws InputError.
Options parse_options(int count, const char* const* arguments);

std::string help_text();

} // namespace wavecert::cli
