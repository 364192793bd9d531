#pragma once

#include <wavecert/params/monitor.h>

namespace wavecert::cli {

/// Shows progress on standard error unless `is_quiet`, and turns the first Ctrl-C or SIGTERM into a request to stop.
Monitor terminal_monitor(bool is_quiet);

/// Removes the line of progress from a terminal.
void clear_progress();

} // namespace wavecert::cli
