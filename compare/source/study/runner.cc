#include "study/runner.h"

#include "study/quantities.h"
#include "study/storage.h"

#include <wavecert/params/files.h>
#include <wavecert/pinn/model_files.h>

#include <fmt/format.h>

namespace wavecert::compare::studies {
namespace {

/// An error is trusted only if it is this many times the yardstick's own.
constexpr double yardstick_margin = 3;

/// A study of the resolution sets coarse ones on purpose, so missing the tolerance is no finding.
void excuse_fixed_resolution(Results& results, const ReferenceOptions& options) {
  const std::string& shortfall = results.reference->summary().shortfall;
  if (!shortfall.empty() && (options.degree || !options.cells.empty() || options.time_steps))
    std::erase_if(results.checks,
                  [&](const Check& check) { return check.message.find(shortfall) != std::string::npos; });
}

} // namespace

void Runner::run(const Job& job, const std::string& run_folder, const std::string& label) {
  const std::filesystem::path folder = folder_ / run_folder;
  std::filesystem::create_directories(folder);
  write_file(folder / "parameters.prm", job.file.text());

  Inputs inputs{.device = device_};
  inputs.monitor = {[&](std::string_view line) { monitor_.report(fmt::format("{}: {}", label, line)); },
                    monitor_.interrupted};
  inputs.checkpoint = folder / "checkpoint";
  if (exists(inputs.checkpoint))
    inputs.resume = inputs.checkpoint;
  monitor_.report(label);

  StudyRun record;
  std::optional<Results> results;
  try {
    results = compute(job.parameters, inputs);
    record = summarise(*results, job.parameters);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    results.reset();
    record.message = error.what();
  }
  if (results) {
    write_file(folder / "results.json", results_json(*results));
    if (results->network && results->network->perceptron())
      pinn::save_onnx(*results->network->perceptron(), folder / "model.onnx");
  }
  save_run(folder, job.identity, record); // last, since it marks the run as finished
  std::filesystem::remove(inputs.checkpoint);
}

Results Runner::compute(const Parameters& parameters, Inputs inputs) {
  if (parameters.study.command == StudyCommand::verify) {
    inputs.reference = reference(parameters);
    return verify(parameters, inputs);
  }

  const bool solves = parameters.study.command == StudyCommand::solve;
  const std::shared_ptr<const fem::Reference> yardstick = reference(parameters);
  Results results = solves ? solve(parameters, inputs) : train(parameters, inputs);
  const double noise = yardstick ? yardstick->summary().error_estimate : 0;
  if (!yardstick)
    results.error = solves ? results.reference_exact_error : results.exact_error;
  else {
    const Field& approximation = solves ? static_cast<const Field&>(*results.reference) : *results.network;
    results.error = measure_error(parameters.problem, approximation, *yardstick, parameters.comparison.tolerance,
                                  noise / 100, inputs.monitor);
  }
  if (solves)
    excuse_fixed_resolution(results, parameters.reference);
  if (results.error && !results.error->settling.settled)
    results.checks.push_back({"quadrature", Verdict::inconclusive, "The quadrature of the error did not settle."});
  if (results.error && !(results.error->h1_l2 >= yardstick_margin * noise))
    results.checks.push_back({"yardstick", Verdict::inconclusive,
                              fmt::format("The error, {:.2g}, is too near the yardstick's own estimated error, {:.2g}. "
                                          "Lower Study/Yardstick tolerance.",
                                          results.error->h1_l2, noise)});
  return results;
}

std::shared_ptr<const fem::Reference> Runner::reference(const Parameters& parameters) {
  ReferenceOptions options = parameters.reference;
  if (parameters.study.command != StudyCommand::verify) {
    if (!parameters.study.yardstick_tolerance)
      return nullptr;
    options = {};
    options.tolerance = *parameters.study.yardstick_tolerance;
  }
  if (parameters.problem.dimension() > 3)
    return nullptr;

  const std::filesystem::path file =
      folder_ / "references" / (fingerprint(reference_identity(parameters.problem, options)) + ".h5");
  if (file != loaded_file_) {
    if (!exists(file)) {
      std::filesystem::create_directories(file.parent_path());
      fem::solve(parameters.problem, options, monitor_)->save(file);
    }
    // Always read back, so that a study that was interrupted sees the same bits as one that was not.
    loaded_ = fem::load_reference(file, parameters.problem);
    loaded_file_ = file;
  }
  return loaded_;
}

std::shared_ptr<const Field> Runner::solution(const Parameters& parameters) {
  if (std::shared_ptr<const Field> field = reference(parameters))
    return field;
  if (parameters.exact_solution)
    return std::make_shared<FormulaField>(*parameters.exact_solution, parameters.problem.dimension());
  return nullptr;
}

std::shared_ptr<const pinn::Network> Runner::network(const StudyRun& run, const Problem& problem) const {
  const std::filesystem::path file = folder_ / run.folder / "model.onnx";
  return run.completed && exists(file) ? pinn::load_model(file, problem) : nullptr;
}

} // namespace wavecert::compare::studies
