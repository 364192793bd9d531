#include "study/tables.h"

#include "report/encoding.h"
#include "study/statistics.h"

#include <wavecert/params/files.h>

#include <fmt/core.h>

namespace wavecert::compare::studies {
namespace {

using Cells = std::vector<std::string>;

Cells followed_by(Cells first, const Cells& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string exact_cell(const std::optional<double>& value) {
  return value ? fmt::format("{}", *value) : "";
}

/// One line for each point and quantity. A point at which every run failed keeps one line.
std::string statistics_csv(const StudyResults& results, std::map<std::string, Statistics> StudyPoint::*member) {
  std::string text = report::csv_line(
      followed_by(followed_by(results.series_keys, results.sweep_keys),
                  {"runs", "failed", "abscissa", "quantity", "count", "mean", "deviation", "least", "most", "order"}));
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points) {
      const Cells start = followed_by(
          followed_by(series.values, point.values),
          {std::to_string(point.runs.size()), std::to_string(count_incomplete(point)), exact_cell(point.abscissa)});
      for (const auto& [key, each] : point.*member)
        text += report::csv_line(
            followed_by(start, {key, std::to_string(each.count), exact_cell(each.mean), exact_cell(each.deviation),
                                exact_cell(each.least), exact_cell(each.most), exact_cell(each.order)}));
      if ((point.*member).empty())
        text += report::csv_line(followed_by(start, Cells(7)));
    }
  return text;
}

std::string runs_csv(const StudyResults& results) {
  std::set<std::string> keys;
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points)
      for (const auto& each : point.quantities)
        keys.insert(each.first);

  std::string text = report::csv_line(
      followed_by(followed_by(results.series_keys, results.sweep_keys),
                  followed_by({"seed", "folder", "completed", "verdict", "message"}, Cells(keys.begin(), keys.end()))));
  for (const StudySeries& series : results.series)
    for (const StudyPoint& point : series.points)
      for (const StudyRun& run : point.runs) {
        Cells cells = followed_by(
            followed_by(series.values, point.values),
            {std::to_string(run.seed), run.folder, run.completed ? "true" : "false", name(run.verdict), run.message});
        for (const std::string& key : keys)
          cells.push_back(run.quantities.contains(key) ? exact_cell(run.quantities.at(key)) : "");
        text += report::csv_line(cells);
      }
  return text;
}

} // namespace

void write_tables(const StudyResults& results, const std::filesystem::path& folder) {
  write_file(folder / "table.csv", statistics_csv(results, &StudyPoint::quantities));
  write_file(folder / "runs.csv", runs_csv(results));
  write_file(folder / "seconds.csv", statistics_csv(results, &StudyPoint::seconds));
}

} // namespace wavecert::compare::studies
