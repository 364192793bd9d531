#include <wavecert/params/comparison_options.h>

namespace wavecert {

void declare(Section& section, ComparisonOptions& options) {
  section.number("Tolerance", options.tolerance, 1e-8, 0.1,
                 "The quadrature for errors and residuals is refined until they change by less than this fraction.");
  section.flag("Rigorous", options.rigorous,
               "Encloses the energy bound in interval arithmetic. For boxes in 1 and 2 dimensions; may take minutes.");
  section.number("Enclosure ratio", options.enclosure_ratio, 1.0001, 1e6,
                 "The reference is refined until the ends of the enclosure are within this factor of each other.");
  section.number("Baseline tolerance", options.baseline_tolerance, 0, 1e6,
                 "With --baseline, the fraction by which the error may exceed the baseline's.");
}

} // namespace wavecert
