#pragma once

#include "report/gnuplot.h"
#include "study/runner.h"

namespace wavecert::compare::studies {

/// Errors and bounds against the abscissa.
report::Figure convergence_figure(const StudyResults& results);

/// The parts of the training error, and the training time.
report::Figure training_error_figure(const StudyResults& results);

/// The error against the wall time.
report::Figure cost_figure(const StudyResults& results);

/// The networks at the two ends of the sweep, their errors and, in a sweep over points, the training points.
std::vector<report::Figure> network_figures(const Plan& plan, const StudyResults& results, Runner& runner);

} // namespace wavecert::compare::studies
