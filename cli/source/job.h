#pragma once

#include <wavecert/params/monitor.h>
#include <wavecert/params/parameters.h>

namespace wavecert::cli {

enum class ExitStatus : std::uint8_t { ok = 0, check_failed = 1, bad_input = 2, undecided = 3 };

struct Options {
  std::string command;
  std::filesystem::path case_file, output, probe, model, reference, baseline, junit;
  std::vector<std::string> assignments;
  std::optional<double> max_error;
  unsigned threads = 0;
  std::string device = "cpu";
  bool resume = false, vtu = false, quiet = false, markdown = false;
};

/// A command whose text input has been read and checked.
struct Job {
  const Options& options;
  ParameterFile file;
  Parameters parameters;
  std::optional<Points> probe_points;
  Monitor monitor;
};

struct Finding {
  std::string name;
  ExitStatus status;
  std::string message;
};

struct Outcome {
  ExitStatus status = ExitStatus::ok;
  std::string summary;
  std::vector<Finding> findings;
};

/// What the library of commands offers, under the symbol `wavecert_commands`.
struct Commands {
  /// MPI runs until the result is destroyed.
  std::shared_ptr<void> (*start_mpi)();
  Outcome (*run)(const Job& job);
};

} // namespace wavecert::cli
