#include "study/runner.h"
#include "study/statistics.h"
#include "study/storage.h"
#include "study/study_report.h"
#include "study/tables.h"

#include <wavecert/params/files.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

#include <array>

namespace wavecert::compare {
namespace studies {
namespace {

/// Lets each rank work alone, then waits for all. If one throws, all do, so that none is left waiting.
void work_alone(const std::function<void()>& work) {
  enum Fault : std::uint8_t { bad_input, interruption, other };
  std::array<double, 3> faults{};
  std::exception_ptr own;
  const auto note = [&](Fault fault) {
    faults[fault] = 1;
    own = std::current_exception();
  };
  try {
    const RankScope alone(Ranks{});
    work();
  } catch (const InputError&) {
    note(bad_input);
  } catch (const Interrupted&) {
    note(interruption);
  } catch (const std::exception&) {
    note(other);
  }
  ranks().sum(faults);
  if (own)
    std::rethrow_exception(own);
  if (faults[bad_input] > 0)
    throw InputError("Another rank could not read the study's folder.");
  if (faults[interruption] > 0)
    throw Interrupted();
  if (faults[other] > 0)
    throw ComputationError(
        "Another rank could not write to the study's folder. Check the free space and the permissions.");
}

/// The runs that the folder does not hold yet. Those that failed are tried again, since the cause may have passed.
std::vector<std::string> pending_runs(const Plan& plan, const std::filesystem::path& folder) {
  // One rank decides, before any writes.
  const bool decides = ranks().index == 0;
  std::vector<double> finished(plan.order.size());
  work_alone([&] {
    for (std::size_t index = 0; decides && index < finished.size(); ++index) {
      const std::string& name = plan.order[index];
      const std::optional<StudyRun> stored = load_run(folder / name, plan.jobs.at(name).identity);
      finished[index] = stored && stored->completed ? 1 : 0;
    }
  });
  ranks().sum(finished);
  std::vector<std::string> pending;
  for (std::size_t index = 0; index < finished.size(); ++index)
    if (finished[index] == 0)
      pending.push_back(plan.order[index]);
  return pending;
}

/// New runs are read from their files like old ones, so the table cannot depend on when or where each was done.
StudyResults collect(const Plan& plan, const std::filesystem::path& folder) {
  StudyResults results = plan.outline;
  for (StudySeries& series : results.series)
    for (StudyPoint& point : series.points)
      for (StudyRun& run : point.runs) {
        std::optional<StudyRun> stored = load_run(folder / run.folder, plan.jobs.at(run.folder).identity);
        if (!stored)
          throw ComputationError(fmt::format("{} holds no result. Every rank must see the same output folder.",
                                             (folder / run.folder).string()));
        stored->folder = run.folder;
        stored->seed = run.seed;
        run = std::move(*stored);
      }
  add_statistics(results, plan.options.abscissa);
  return results;
}

} // namespace
} // namespace studies

StudyResults study(const ParameterFile& parameters, const std::filesystem::path& folder, const Monitor& monitor,
                   pinn::Device device, const std::filesystem::path& results_folder) {
  pinn::require_device(device);
  const studies::Plan plan = studies::make_plan(parameters);
  const std::vector<std::string> pending = studies::pending_runs(plan, folder);
  const unsigned rank = ranks().index, rank_count = ranks().count;
  studies::Runner runner(folder, monitor, device);
  studies::work_alone([&] {
    for (std::size_t index = rank; index < pending.size(); index += rank_count) {
      monitor.throw_if_interrupted();
      runner.run(plan.jobs.at(pending[index]), pending[index], fmt::format("Run {} of {}", index + 1, pending.size()));
    }
  });

  StudyResults results;
  studies::work_alone([&] {
    if (rank != 0)
      return;
    results = studies::collect(plan, folder);
    results.reused = plan.order.size() - pending.size();
    const std::filesystem::path& target = results_folder.empty() ? folder : results_folder;
    studies::write_tables(results, target);
    write_file(target / "results.json", studies::study_json(results));
    studies::write_study_report(plan, results, parameters, runner, target);
  });
  std::array verdict{rank == 0 ? static_cast<double>(results.verdict) : 0};
  ranks().sum(verdict);
  results.verdict = static_cast<Verdict>(static_cast<unsigned>(verdict[0]));
  return results;
}

} // namespace wavecert::compare
