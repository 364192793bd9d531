#include "study/plan.h"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <limits>

namespace wavecert::compare::studies {
namespace {

constexpr std::size_t most_runs = 10000;

/// Keys are matched as the reader matches them: whatever the case and the spaces.
std::string plain_key(const std::string& key) {
  std::string plain;
  for (const unsigned char letter : key)
    if (std::isalnum(letter) != 0 || letter == '/')
      plain += static_cast<char>(std::tolower(letter));
  return plain;
}

bool affects(const std::string& key, StudyCommand command) {
  const std::string plain = plain_key(key), section = plain.substr(0, plain.find('/'));
  if (section == "network" || section == "training")
    return command != StudyCommand::solve;
  return section == "reference" ? command != StudyCommand::train : section != "theory";
}

/// The effective values, each in one spelling.
template <class Options>
std::string effective_values(const char* name, Options options) {
  Section section(name);
  declare(section, options);
  std::string text;
  for (const Section::Key& key : section.keys())
    text += fmt::format("{}/{} = {}\n", name, key.name, key.default_text);
  return text;
}

std::string run_identity(const Parameters& parameters) {
  const StudyOptions& study = parameters.study;
  std::string identity =
      fmt::format("wavecert {} {}\n{}", WAVECERT_VERSION, name(study.command), problem_identity(parameters.problem));
  if (parameters.exact_solution)
    identity += fmt::format("Exact solution = {}\n", parameters.exact_solution->text());
  if (study.command != StudyCommand::train)
    identity += effective_values("Reference", parameters.reference);
  if (study.command != StudyCommand::solve)
    identity += effective_values("Network", parameters.network) + effective_values("Training", parameters.training);
  if (study.command != StudyCommand::verify && study.yardstick_tolerance)
    identity += fmt::format("Yardstick tolerance = {}\n", *study.yardstick_tolerance);
  return identity + effective_values("Comparison", parameters.comparison);
}

/// Where a key of subsection Study was set, for messages.
std::string place_of(const ParameterFile& file, const std::string& key) {
  const ParameterFile::Entry* entry = file.find("Study/" + key);
  return entry ? entry->place + ": " + key : "Study/" + key;
}

void check_keys(const ParameterFile& file, const StudyOptions& options) {
  if (options.sweep.keys.empty() && options.series.keys.empty() && options.seeds == 1)
    throw InputError("There is nothing to study. Give subsection Study a Sweep, such as "
                     "'set Sweep = Training/Iterations = 10; 20; 40', or several Seeds.");
  if (options.sweep.steps.size() * options.series.steps.size() * options.seeds > most_runs)
    throw InputError(fmt::format("{}: a study has at most {} runs. Take fewer values or seeds.",
                                 place_of(file, "Sweep"), most_runs));
  std::set<std::string> seen;
  for (const auto& [list, sweep] : {std::pair("Sweep", &options.sweep), std::pair("Series", &options.series)})
    for (const std::string& key : sweep->keys) {
      const std::string plain = plain_key(key);
      if (!seen.insert(plain).second)
        throw InputError(fmt::format("{}: {} is varied twice. Remove one.", place_of(file, list), key));
      if (plain.starts_with("study/") && (plain != "study/command" || sweep != &options.series))
        throw InputError(fmt::format("{}: {} cannot be varied here. Of subsection Study, only Command can, in Series.",
                                     place_of(file, list), key));
    }
}

ParameterFile with_step(ParameterFile file, const std::string& list, const Sweep& sweep,
                        const std::vector<std::string>& step) {
  for (std::size_t index = 0; index < sweep.keys.size(); ++index) {
    const bool is_file = plain_key(sweep.keys[index]) == "problem/meshfile"; // relative to the file that names it
    const std::string value = is_file ? (file.find("Study/" + list)->folder / step[index]).string() : step[index];
    file.set(fmt::format("{}={}", sweep.keys[index], value), place_of(file, list));
  }
  return file;
}

/// Adds the runs of one point.
void add_jobs(Plan& plan, StudyPoint& point, const ParameterFile& file, const Parameters& parameters) {
  const StudyCommand command = parameters.study.command;
  if (parameters.problem.dimension() > 3 &&
      (command == StudyCommand::solve || (command == StudyCommand::train && plan.options.yardstick_tolerance)))
    throw InputError("There is no finite-element reference above three dimensions. Give an Exact solution, and set "
                     "Study/Command to verify, or to train with no Yardstick tolerance.");
  const unsigned seeds = command == StudyCommand::solve ? 1 : plan.options.seeds;
  if (parameters.training.seed > std::numeric_limits<unsigned>::max() - (seeds - 1))
    throw InputError(place_of(file, "Seeds") + ": the last seed would be too large. Lower Training/Seed.");
  for (unsigned offset = 0; offset < seeds; ++offset) {
    Job job{file, parameters, {}};
    job.parameters.training.seed += offset;
    job.file.set(fmt::format("Training/Seed={}", job.parameters.training.seed));
    job.identity = run_identity(job.parameters);
    StudyRun& run = point.runs.emplace_back();
    run.folder = "runs/" + fingerprint(job.identity);
    run.seed = job.parameters.training.seed;
    if (plan.jobs.try_emplace(run.folder, std::move(job)).second)
      plan.order.push_back(run.folder);
  }
}

StudySeries plan_series(Plan& plan, const ParameterFile& file) {
  const Sweep& sweep = plan.options.sweep;
  StudySeries series;
  for (const std::vector<std::string>& step : sweep.steps) {
    const ParameterFile point_file = with_step(file, "Sweep", sweep, step);
    const Parameters parameters = point_file.interpret();
    series.command = parameters.study.command;
    StudyPoint& point = series.points.emplace_back();
    for (std::size_t index = 0; index < step.size(); ++index)
      point.values.push_back(affects(sweep.keys[index], series.command) ? step[index] : "");
    add_jobs(plan, point, point_file, parameters);
  }

  const auto first = std::ranges::find_if(sweep.keys, [&](const auto& key) { return affects(key, series.command); });
  if (first != sweep.keys.end())
    series.abscissa = *first;
  else if (!sweep.keys.empty())
    throw InputError(fmt::format("{}: {} has no effect on {}. Change Study/Command, or sweep another parameter.",
                                 place_of(file, "Sweep"), sweep.keys.front(), name(series.command)));
  if (plan.options.abscissa == StudyAbscissa::parameter)
    return series;

  const bool by_points = plan.options.abscissa == StudyAbscissa::points;
  series.abscissa = by_points ? "Training points" : "Unknowns";
  if (series.command == (by_points ? StudyCommand::solve : StudyCommand::train))
    throw InputError(fmt::format("{}: a run of {} has no {}. Choose 'parameter'.", place_of(file, "Abscissa"),
                                 name(series.command), by_points ? "training points" : "unknowns"));
  return series;
}

} // namespace

Plan make_plan(const ParameterFile& file) {
  Plan plan;
  plan.options = file.interpret().study;
  check_keys(file, plan.options);
  plan.outline.sweep_keys = plan.options.sweep.keys;
  plan.outline.series_keys = plan.options.series.keys;
  for (const std::vector<std::string>& step : plan.options.series.steps) {
    plan.outline.series.push_back(plan_series(plan, with_step(file, "Series", plan.options.series, step)));
    plan.outline.series.back().values = step;
  }
  return plan;
}

std::string reference_identity(const Problem& problem, ReferenceOptions options) {
  return fmt::format("wavecert {}\n{}{}", WAVECERT_VERSION, problem_identity(problem),
                     effective_values("Reference", std::move(options)));
}

std::string fingerprint(const std::string& identity) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> checksum; // CRC-64 of ECMA-182
  checksum.process_bytes(identity.data(), identity.size());
  return fmt::format("{:016x}", checksum.checksum());
}

} // namespace wavecert::compare::studies
