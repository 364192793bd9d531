#include "front/junit.h"
#include "front/options.h"
#include "front/terminal.h"

#include <wavecert/params/parallel.h>
#include <wavecert/params/probe_table.h>
#include <wavecert/params/ranks.h>

#include <dlfcn.h>

#include <chrono>
#include <csignal>
#include <iostream>

namespace wavecert::cli {
namespace {

const Commands& commands() {
  // Our own threads do the work; these libraries would start idle pools beside them.
  setenv("OPENBLAS_NUM_THREADS", "1", 0);
  void* library = dlopen(WAVECERT_COMMANDS, RTLD_LAZY | RTLD_GLOBAL);
  void* symbol = library ? dlsym(library, "wavecert_commands") : nullptr;
  if (!symbol)
    throw ComputationError(std::string("the installation is incomplete: ") + dlerror());
  return *static_cast<const Commands*>(symbol);
}

Outcome run_command(const Options& options) {
  if (options.command == "help" || options.command == "version")
    return {.summary = options.command == "help" ? help_text() : "wavecert " WAVECERT_VERSION "\n", .findings = {}};
  if (options.command == "template")
    return {.summary = options.markdown ? parameter_manual() : parameter_template(), .findings = {}};

  set_thread_count(options.threads);
  Job job{options, ParameterFile::read(options.case_file), {}, {}, {}};
  for (const std::string& assignment : options.assignments)
    job.file.set(assignment);
  job.parameters = job.file.interpret();
  if (!options.probe.empty())
    job.probe_points = read_probe_table(options.probe, job.parameters.problem);
  job.monitor = terminal_monitor(options.quiet || ranks().index > 0);
  return commands().run(job);
}

template <class Work>
Outcome reporting_failures(const Work& work) {
  const auto failure = [](const char* stage, ExitStatus status, const std::string& message) {
    clear_progress();
    if (ranks().index == 0)
      std::cerr << "wavecert: " << message << '\n';
    return Outcome{status, "", {{stage, status, message}}};
  };
  try {
    return work();
  } catch (const InputError& error) {
    return failure("input", ExitStatus::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return failure("computation", ExitStatus::undecided,
                   "out of memory. Raise Reference/Tolerance, or use a smaller network or fewer points.");
  } catch (const std::exception& error) {
    return failure("computation", ExitStatus::undecided, error.what());
  }
}

ExitStatus run_program(int count, const char* const* arguments) {
  const auto start = std::chrono::steady_clock::now();
  std::signal(SIGXFSZ, SIG_IGN); // a quota then fails the write, which gives a message
  std::shared_ptr<void> mpi;
  Options options;
  const Outcome outcome = reporting_failures([&] {
    if (is_launched_by_mpi())
      mpi = commands().start_mpi();
    options = parse_options(count, arguments);
    return run_command(options);
  });
  if (ranks().index > 0)
    return outcome.status;
  clear_progress();
  return reporting_failures([&] {
           if (!(std::cout << outcome.summary << std::flush))
             throw ComputationError("cannot write to the standard output. Check the free space.");
           if (!options.junit.empty())
             write_junit(options, outcome,
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
           return Outcome{outcome.status, "", {}};
         })
      .status;
}

} // namespace
} // namespace wavecert::cli

int main(int count, char** arguments) {
  return static_cast<int>(wavecert::cli::run_program(count, arguments));
}
