#pragma once

#include "job.h"

namespace wavecert::cli {

/// One test case for each finding: a failure if a check failed, an error if it could not be decided.
void write_junit(const Options& options, const Outcome& outcome, double seconds);

} // namespace wavecert::cli
