#include "study/summary.h"

#include "report/words.h"
#include "study/statistics.h"

#include <fmt/format.h>

namespace wavecert::compare {
namespace studies {
namespace {

bool sets_fem_against_pinn(const StudyResults& results) {
  return results.series.size() == 2 &&
         std::ranges::count(results.series, StudyCommand::solve, &StudySeries::command) == 1;
}

std::string trend(const StudySeries& series) {
  const MainQuantity main = main_quantity(series);
  std::vector<const StudyPoint*> points;
  for (const StudyPoint& point : series.points)
    if (find(point, main.key))
      points.push_back(&point);
  if (points.empty())
    return "No run gave a result.";
  const auto mean = [&](const StudyPoint* point) { return report::number(point->quantities.at(main.key).mean); };
  if (points.size() == 1)
    return fmt::format("The {} is {}.", main.title, mean_and_spread(*points.front(), main.key));
  const auto order = series.orders.find(main.key);
  return fmt::format("The {} goes from {} to {}{}.", main.title, mean(points.front()), mean(points.back()),
                     order == series.orders.end() ? "" : fmt::format(", with a fitted order of {:.2f}", order->second));
}

std::string race_sentence(const StudyResults& results, const Race& race) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < race.seconds.size(); ++index)
    parts.push_back(fmt::format("{} takes {} s", series_label(results, results.series[index]),
                                report::number(race.seconds[index].value_or(NAN))));
  return fmt::format("To an error of {:.0e}, {}.", race.error, fmt::join(parts, ", and "));
}

std::string verdict_sentence(const StudyResults& results) {
  std::size_t runs = 0, incomplete = 0, failed = 0, inconclusive = 0;
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points) {
      runs += point.runs.size();
      incomplete += count_incomplete(point);
      failed += std::ranges::count(point.runs, Verdict::failed, &StudyRun::verdict);
      inconclusive += std::ranges::count(point.runs, Verdict::inconclusive, &StudyRun::verdict);
    }
  std::vector<std::string> parts;
  for (const auto& [count, what] : {std::pair(incomplete, "failed to complete"), std::pair(failed, "failed a check"),
                                    std::pair(inconclusive - incomplete, "could not decide")})
    if (count > 0)
      parts.push_back(fmt::format("{} {}", count, what));
  return parts.empty() ? fmt::format("All {} runs completed, and no check failed.", runs)
                       : fmt::format("Of {} runs, {}.", runs, fmt::join(parts, ", and "));
}

std::string series_table(const StudyResults& results, const StudySeries& series) {
  const MainQuantity main = main_quantity(series);
  const std::string heading = label(used_keys(results, series));
  std::size_t width = heading.size();
  for (const StudyPoint& point : series.points)
    width = std::max(width, label(point.values).size());

  const std::string name = series_label(results, series);
  std::string text = fmt::format("\n{}{}  {:{}}  {:30}  {:>6}  {:>8}\n", name, name.empty() ? "" : "\n", heading, width,
                                 main.title, "order", "seconds");
  for (const StudyPoint& point : series.points) {
    const Statistics *value = find(point, main.key), *seconds = method_seconds(point, series.command);
    text += fmt::format("  {:{}}  {:30}  {:>6}  {:>8}\n", label(point.values), width,
                        count_incomplete(point) == point.runs.size() ? "failed" : mean_and_spread(point, main.key),
                        value && value->order ? fmt::format("{:.2f}", *value->order) : "",
                        seconds ? fmt::format("{:.2f}", seconds->mean) : "");
  }
  return text;
}

} // namespace

std::string label(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " | "));
}

std::string label(const std::vector<std::string>& keys, std::vector<std::string> values) {
  for (std::size_t index = 0; index < keys.size(); ++index)
    if (!values[index].empty())
      values[index].insert(0, keys[index].substr(keys[index].find('/') + 1) + " = ");
  return label(std::move(values));
}

std::string series_label(const StudyResults& results, const StudySeries& series) {
  if (sets_fem_against_pinn(results))
    return series.command == StudyCommand::solve ? "FEM" : "PINN";
  return label(results.series_keys, series.values);
}

std::vector<std::string> used_keys(const StudyResults& results, const StudySeries& series) {
  std::vector<std::string> keys;
  for (std::size_t index = 0; index < results.sweep_keys.size(); ++index)
    if (!series.points.front().values[index].empty())
      keys.push_back(results.sweep_keys[index]);
  return keys;
}

std::vector<StudyBound> evaluated_bounds(const StudySeries& series) {
  std::vector<StudyBound> bounds;
  for (const StudyPoint& point : series.points)
    for (const StudyRun& run : point.runs)
      for (const StudyBound& bound : run.bounds)
        if (std::ranges::count(bounds, bound.key, &StudyBound::key) == 0)
          bounds.push_back(bound);
  return bounds;
}

MainQuantity main_quantity(const StudySeries& series) {
  if (series.command == StudyCommand::verify ||
      std::ranges::any_of(series.points, [](const StudyPoint& point) { return find(point, "error.h1_l2") != nullptr; }))
    return {"error.h1_l2", "H¹(0,T;L²) error"};
  return series.command == StudyCommand::solve ? MainQuantity{"reference.error_estimate", "estimated error"}
                                               : MainQuantity{"residuals.pde", "PDE residual"};
}

std::string mean_and_spread(const StudyPoint& point, const std::string& quantity) {
  const Statistics* each = find(point, quantity);
  if (!each)
    return "–";
  return report::number(each->mean) + (each->deviation ? " ± " + report::number(*each->deviation) : "") +
         (each->count < point.runs.size() ? fmt::format(" ({} of {})", each->count, point.runs.size()) : "");
}

std::vector<std::string> study_headline(const StudyResults& results) {
  std::vector<std::string> sentences;
  if (sets_fem_against_pinn(results)) {
    std::vector<Race> contested = races(results);
    std::erase_if(contested, [](const Race& race) { return !race.seconds[0] || !race.seconds[1]; });
    if (!contested.empty())
      sentences.push_back(race_sentence(results, contested.back()));
  } else if (results.series.size() == 1) {
    sentences.push_back(trend(results.series.front()));
  } else {
    sentences.push_back(verdict_sentence(results));
    for (const StudySeries& series : results.series)
      sentences.push_back(series_label(results, series) + ". " + trend(series));
    return sentences;
  }
  // Trouble comes before any finding.
  sentences.insert(results.verdict == Verdict::ok ? sentences.end() : sentences.begin(), verdict_sentence(results));
  return sentences;
}

std::vector<std::pair<std::string, const StudyRun*>> troubled_runs(const StudyResults& results) {
  std::vector<std::pair<std::string, const StudyRun*>> runs;
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points)
      for (const StudyRun& run : point.runs)
        if (run.verdict != Verdict::ok)
          runs.emplace_back(label({series_label(results, series), label(results.sweep_keys, point.values),
                                   series.command == StudyCommand::solve ? "" : fmt::format("Seed = {}", run.seed)}),
                            &run);
  return runs;
}

} // namespace studies

std::string study_summary(const StudyResults& results) {
  constexpr std::size_t most_listed = 5;
  std::string text = fmt::format("{}\n", fmt::join(studies::study_headline(results), "\n"));
  if (results.reused > 0)
    text += fmt::format("Runs reused from the folder: {}.\n", results.reused);
  for (const StudySeries& series : results.series)
    text += studies::series_table(results, series);
  const auto troubled = studies::troubled_runs(results);
  for (std::size_t index = 0; index < std::min(troubled.size(), most_listed); ++index)
    text += fmt::format("{}{}: {}\n", index == 0 ? "\n" : "", troubled[index].first, troubled[index].second->message);
  if (troubled.size() > most_listed)
    text += fmt::format("runs.csv lists {} more.\n", troubled.size() - most_listed);
  return text;
}

} // namespace wavecert::compare
