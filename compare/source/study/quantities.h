#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// What a study keeps of a run's results.
StudyRun summarise(const Results& results, const Parameters& parameters);

} // namespace wavecert::compare::studies
