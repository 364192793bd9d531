#include "commands/output_folder.h"

#include "commands/first_rank.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>

namespace wavecert::cli {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(fs::path folder, bool keep_unfinished) : folder_(std::move(folder)) {
  on_first_rank([&] {
    try {
      fs::create_directories(folder_);
      lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
      if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw InputError(fmt::format("{}: another run is writing here. Wait for it, or choose another folder with -o.",
                                     folder_.string()));
      if (!keep_unfinished && fs::exists(unfinished()) && !fs::is_empty(unfinished()))
        set_aside(unfinished().filename());
      fs::create_directory(unfinished());
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("{}: cannot write results here: {}. Choose another folder with -o.",
                                   folder_.string(), error.code().message()));
    }
  });
}

OutputFolder::~OutputFolder() {
  if (lock_ < 0)
    return;
  // Both stay unless they are empty.
  rmdir(unfinished().c_str());
  rmdir(folder_.c_str());
  close(lock_);
}

void OutputFolder::set_aside(const fs::path& name) {
  if (!fs::exists(fs::symlink_status(folder_ / name)))
    return;
  for (unsigned number = 1; earlier_.empty(); ++number)
    if (const fs::path candidate = folder_ / "earlier" / std::to_string(number); fs::create_directories(candidate))
      earlier_ = candidate;
  fs::rename(folder_ / name, earlier_ / name);
}

std::string OutputFolder::publish() {
  on_first_rank([&] {
    std::set<fs::path> fresh;
    for (const fs::directory_entry& entry : fs::directory_iterator(unfinished()))
      fresh.insert(entry.path().filename());
    // These describe one run, so old ones must not stay beside new results. A reference or a model may.
    if (fs::exists(folder_ / "results.json"))
      for (const char* name : {"results.json", "report.html", "figures", "probe.csv", "solution.pvd", "vtu",
                               "table.csv", "runs.csv", "seconds.csv"})
        set_aside(name);
    for (const fs::path& name : fresh)
      set_aside(name);
    // results.json comes last: where it is, the rest is too.
    for (const bool is_last : {false, true})
      for (const fs::path& name : fresh)
        if (is_last == (name == "results.json"))
          fs::rename(unfinished() / name, folder_ / name);
  });
  return fmt::format("Results are in {}{}.\n", folder_.string(),
                     earlier_.empty() ? "" : "; what they replace is in " + earlier_.string());
}

} // namespace wavecert::cli
