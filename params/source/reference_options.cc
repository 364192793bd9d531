#include <wavecert/params/reference_options.h>

namespace wavecert {

void declare(Section& section, ReferenceOptions& options) {
  section.number("Tolerance", options.tolerance, 1e-13, 0.1,
                 "The target for the reference's error in H1(0,T;L2), relative to the norm of the solution.");
  section.count("Degree", options.degree, 1, 24, "The polynomial degree of the elements.");
  section.counts("Cells", options.cells, 1, 1000000, "Cells across the domain: one number, or one for each axis.");
  section.count("Time steps", options.time_steps, 1, 10000000, "Newmark steps in the coarsest run.");
  section.count("Extrapolation levels", options.extrapolation_levels, 1, 12,
                "The number of runs, with 1, 2, 3, ... times the steps, that are extrapolated. 1 is plain Newmark.");
}

} // namespace wavecert
