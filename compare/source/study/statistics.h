#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// Fills in all that follows from the runs: means, spreads, abscissae, orders and the verdict.
void add_statistics(StudyResults& results, StudyAbscissa abscissa);

/// Null if no run of the point gave the quantity.
const Statistics* find(const StudyPoint& point, const std::string& quantity);

/// The time that the method itself took: solving or training, without the comparison.
const Statistics* method_seconds(const StudyPoint& point, StudyCommand command);

std::size_t count_incomplete(const StudyPoint& point);

/// The series side by side at one accuracy.
struct Race {
  double error = 0;
  /// For each series, the least mean time of a point at which every seed reached the error.
  std::vector<std::optional<double>> seconds;
  std::size_t fastest = 0;
};

/// One for each power of ten of the H¹(0,T;L²) error that some series reached; none if there is only one series.
std::vector<Race> races(const StudyResults& results);

} // namespace wavecert::compare::studies
