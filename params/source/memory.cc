#include <wavecert/params/memory.h>

#include <wavecert/params/errors.h>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace wavecert {

double memory_limit() {
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  // The libraries and the threads' stacks count against a cap on the address space.
  static const double taken_at_start = [page] {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * page;
  }();
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit cap{}; getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
      limit = std::min(limit, static_cast<double>(cap.rlim_cur) - (resource == RLIMIT_AS ? taken_at_start : 0));
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    if (double cap = 0; std::ifstream(file) >> cap)
      limit = std::min(limit, cap);
  return limit;
}

void require_memory(double bytes, std::string_view job, std::string_view advice) {
  if (const double limit = memory_limit(); !(bytes <= limit))
    throw InputError(fmt::format("{} needs about {:.3g} GB of memory, and this process may use {:.3g} GB. {}", job,
                                 bytes / 1e9, limit / 1e9, advice));
}

} // namespace wavecert
