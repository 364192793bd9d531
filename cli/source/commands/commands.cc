#include "commands/first_rank.h"
#include "commands/output_folder.h"
#include "job.h"

#include <wavecert/compare/report.h>
#include <wavecert/compare/study.h>
#include <wavecert/compare/theory.h>
#include <wavecert/fem/mpi.h>
#include <wavecert/params/files.h>
#include <wavecert/params/probe_table.h>
#include <wavecert/pinn/model_files.h>

#include <fmt/core.h>

namespace wavecert::cli {
namespace {

constexpr const char* checkpoint_name = "checkpoint.bin";

ExitStatus exit_status(compare::Verdict verdict) {
  return verdict == compare::Verdict::ok       ? ExitStatus::ok
         : verdict == compare::Verdict::failed ? ExitStatus::check_failed
                                               : ExitStatus::undecided;
}

compare::Inputs load_inputs(const Job& job) {
  const Options& options = job.options;
  const Problem& problem = job.parameters.problem;
  compare::Inputs inputs{.max_error = options.max_error, .baseline = options.baseline, .monitor = job.monitor};
  inputs.device = options.device == "cuda" ? pinn::Device::cuda : pinn::Device::cpu;
  pinn::require_device(inputs.device);
  if (!options.model.empty())
    inputs.network = pinn::load_model(options.model, problem, job.parameters.network);
  if (!options.reference.empty())
    inputs.reference = fem::load_reference(options.reference, problem);
  return inputs;
}

std::filesystem::path newest_checkpoint(const OutputFolder& folder) {
  for (const std::filesystem::path& place : {folder.unfinished(), folder.path()})
    if (std::filesystem::exists(place / checkpoint_name))
      return place / checkpoint_name;
  throw InputError(
      fmt::format("{}: there is no checkpoint to resume. Check -o, or leave out --resume.", folder.path().string()));
}

std::string probe_text(const Points& points, const compare::Results& results) {
  std::vector<std::pair<std::string, Array>> columns;
  for (const Field* field : std::initializer_list<const Field*>{results.network.get(), results.reference.get()})
    if (field) {
      const std::string suffix = columns.empty() ? "" : "_reference";
      Jets jets = field->evaluate(points, JetOrder::velocity);
      columns.emplace_back("u" + suffix, std::move(jets.value));
      columns.emplace_back("u_t" + suffix, std::move(jets.time));
    }
  return probe_table_text(points, columns);
}

// Adds the two files that every command writes, and says where all are.
std::string publish(OutputFolder& folder, const Job& job, const std::string& json) {
  on_first_rank([&] {
    write_file(folder.unfinished() / "parameters.prm", job.file.text());
    write_file(folder.unfinished() / "results.json", json);
  });
  return folder.publish();
}

void write_files(const Job& job, const compare::Results& results, const std::filesystem::path& folder) {
  job.monitor.report("writing the results");
  if (results.reference && job.options.reference.empty())
    results.reference->save(folder / "reference.h5");
  if (results.training)
    on_first_rank([&] { pinn::save_onnx(*results.network->perceptron(), folder / "model.onnx"); });
  if (job.probe_points) {
    const std::string text = probe_text(*job.probe_points, results);
    on_first_rank([&] { write_file(folder / "probe.csv", text); });
  }
  if (job.options.vtu)
    compare::write_vtu(results, folder);
  compare::write_report(results, job.file, job.options.case_file.stem(), folder);
}

Outcome run_single(const Job& job) {
  const std::string& command = job.options.command;
  compare::Inputs inputs = load_inputs(job);
  OutputFolder folder(job.options.output, job.options.resume);
  inputs.checkpoint = folder.unfinished() / checkpoint_name;
  if (job.options.resume)
    inputs.resume = newest_checkpoint(folder);

  compare::Results results;
  try {
    results = (command == "solve"   ? compare::solve
               : command == "train" ? compare::train
                                    : compare::verify)(job.parameters, inputs);
  } catch (const Interrupted&) {
    if (!std::filesystem::exists(inputs.checkpoint))
      throw;
    throw ComputationError("interrupted. The same command with --resume continues the training.");
  } catch (const ComputationError& error) {
    // An earlier results.json must not stand in for this run.
    results.problem = job.parameters.problem;
    results.checks = {{"computation", compare::Verdict::inconclusive, error.what()}};
    throw ComputationError(fmt::format("{}\n{}", error.what(), publish(folder, job, compare::results_json(results))));
  }
  for (const auto& [key, file] : {std::pair{"model", job.options.model}, {"reference", job.options.reference}})
    if (!file.empty())
      results.input_files[key] = file.string();
  write_files(job, results, folder.unfinished());

  Outcome outcome{exit_status(results.verdict()), compare::summary(results), {}};
  outcome.summary += publish(folder, job, compare::results_json(results));
  for (const compare::Check& check : results.checks)
    outcome.findings.push_back({check.name, exit_status(check.verdict), check.message});
  return outcome;
}

Outcome run_theory(const Job& job) {
  const compare::Inputs inputs = load_inputs(job);
  OutputFolder folder(job.options.output, false);
  const compare::TheoryResults results = compare::theory(job.parameters, inputs);
  return {ExitStatus::ok, compare::theory_summary(results) + publish(folder, job, compare::theory_json(results)), {}};
}

Outcome run_study(const Job& job) {
  const pinn::Device device = load_inputs(job).device;
  OutputFolder folder(job.options.output, false);
  const compare::StudyResults results =
      compare::study(job.file, folder.path(), job.monitor, device, folder.unfinished());
  on_first_rank([&] { write_file(folder.unfinished() / "parameters.prm", job.file.text()); });
  const ExitStatus status = exit_status(results.verdict);
  return {status,
          compare::study_summary(results) + folder.publish(),
          {{"study", status, fmt::format("The verdict of the study is {}.", compare::name(results.verdict))}}};
}

Outcome run_job(const Job& job) {
  const std::string& command = job.options.command;
  return command == "study" ? run_study(job) : command == "theory" ? run_theory(job) : run_single(job);
}

std::shared_ptr<void> start_mpi() {
  return std::make_shared<fem::MpiSession>();
}

} // namespace

extern "C" const Commands wavecert_commands{start_mpi, run_job};

} // namespace wavecert::cli
