#pragma once

#include "support.h"

#include <wavecert/params/files.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

namespace wavecert::testing {

struct Finished {
  int status;
  std::string out, errors;
};

/// Runs command lines as a user types them, in a fresh folder in which params/ and tests/ are those of the source.
class Shell : public ::testing::Test {
protected:
  Shell() {
    for (const char* name : {"params", "tests"})
      std::filesystem::create_directory_symlink(source_path(name), folder / name);
  }

  Finished run(const std::string& commands) const {
    write_file(folder / "commands.sh",
               fmt::format("cd \"$(dirname \"$0\")\"\nPATH='{}':$PATH\n{}\n",
                           std::filesystem::path(WAVECERT_PROGRAM).parent_path().string(), commands));
    const int status = // NOLINTNEXTLINE(bugprone-command-processor): running commands is the point
        std::system(fmt::format("bash '{0}/commands.sh' >'{0}/stdout' 2>'{0}/stderr'", folder.path().string()).c_str());
    return {WEXITSTATUS(status), text("stdout"), text("stderr")};
  }

  std::string text(const std::string& file) const { return read_bytes(folder / file, 1 << 26); }
  nlohmann::json results(const std::string& output) const {
    return nlohmann::json::parse(text(output + "/results.json"));
  }
  bool exists(const std::string& file) const { return std::filesystem::exists(folder / file); }

  ScratchFolder folder;
};

MATCHER_P2(Exits, status, words, fmt::format("exits {} and says '{}'", status, words)) {
  *result_listener << "exits " << arg.status << " and says\n" << arg.out << arg.errors;
  std::string said = arg.out + arg.errors;
  std::replace(said.begin(), said.end(), '\n', ' ');
  return arg.status == status && said.find(words) != std::string::npos;
}

} // namespace wavecert::testing
