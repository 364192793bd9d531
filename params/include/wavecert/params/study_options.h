#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

enum class StudyCommand { verify, solve, train };
enum class StudyAbscissa { parameter, points, unknowns };

/// Parameters that change together.
struct Sweep {
  std::vector<std::string> keys; ///< each as "Section/Key"
  /// One value for each key. An empty sweep has one step, which changes nothing.
  std::vector<std::vector<std::string>> steps = {{}};
};

/// `subsection Study`.
struct StudyOptions {
  std::string title = "Study";
  StudyCommand command = StudyCommand::verify;
  Sweep sweep, series;
  unsigned seeds = 1;
  StudyAbscissa abscissa = StudyAbscissa::parameter;
  std::optional<double> yardstick_tolerance;
};

void declare(Section& section, StudyOptions& options);

const char* name(StudyCommand command);

} // namespace wavecert
