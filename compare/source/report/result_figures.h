#pragma once

#include "report/gnuplot.h"

#include <wavecert/compare/results.h>

namespace wavecert::compare::report {

/// The reference or, failing that, the exact solution. Null if there is neither.
const Field* shown_solution(const Results& results);

/// The reference, the network and their difference. Collective.
std::vector<Figure> field_figures(const Results& results);

Figure error_figure(const Results& results);
Figure bounds_figure(const Results& results);
Figure training_figure(const pinn::TrainingSummary& training);

/// A bound that exceeds the error by more powers of ten than this would flatten the other curves of a plot.
constexpr double near_decades = 6;

} // namespace wavecert::compare::report
