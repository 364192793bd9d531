#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// The parts that are not empty, on one line.
std::string label(std::vector<std::string> parts);
std::string label(const std::vector<std::string>& keys, std::vector<std::string> values);

/// The swept keys that the command of a series does not ignore.
std::vector<std::string> used_keys(const StudyResults& results, const StudySeries& series);

/// What tells a series from the others; empty if it is the only one.
std::string series_label(const StudyResults& results, const StudySeries& series);

/// The bounds that some run of the series evaluated.
std::vector<StudyBound> evaluated_bounds(const StudySeries& series);

/// The H¹(0,T;L²) error if it was measured, and otherwise what comes nearest.
struct MainQuantity {
  std::string key, title;
};
MainQuantity main_quantity(const StudySeries& series);

/// The mean and the standard deviation, and how many runs gave them if not all did.
std::string mean_and_spread(const StudyPoint& point, const std::string& quantity);

/// The main finding, then the verdict.
std::vector<std::string> study_headline(const StudyResults& results);

/// The runs whose verdict is not `ok`: each one's name, and the run.
std::vector<std::pair<std::string, const StudyRun*>> troubled_runs(const StudyResults& results);

} // namespace wavecert::compare::studies
