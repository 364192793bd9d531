#include "front/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>

namespace wavecert::cli {
namespace {

std::atomic<bool> stop_requested = false;

void show_progress(std::string_view line) {
  using Clock = std::chrono::steady_clock;
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  static Clock::time_point next;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (Clock::now() < next)
    return;
  next = Clock::now() + std::chrono::milliseconds(is_terminal ? 100 : 3000);
  clear_progress();
  std::fputs((is_terminal ? fmt::format("{:.79}", line) : fmt::format("{}\n", line)).c_str(), stderr);
}

} // namespace

Monitor terminal_monitor(bool is_quiet) {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART; // a second signal ends the program at once
  for (const int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
  Monitor monitor{.interrupted = [] { return stop_requested.load(); }};
  if (!is_quiet)
    monitor.report = show_progress;
  return monitor;
}

void clear_progress() {
  if (isatty(STDERR_FILENO) != 0)
    std::fputs("\r\033[K", stderr);
}

} // namespace wavecert::cli
