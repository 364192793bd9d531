#include <wavecert/params/reference_options.h>

namespace wavecert {

void declare(Section& section, ReferenceOptions& options) {
  section.number("Tolerance", options.tolerance, 1e-13, 0.1,
                 "The target for the reference's error in H1(0,T;L2), relative to the norm of the solution.");
  section.count("Degree", options.degree, 1, 24, "The polynomial degree of the elements.");
  section.counts("Cells", options.cells, 1, 1000000,
                 "Cells across a box: one number, or one for each axis. For a ball or a mesh, the parts into which "
                 "each cell is divided along each of its axes, rounded up to a power of two.");
  section.count("Time steps", options.time_steps, 1, 10000000, "Newmark steps in the coarsest run.");
  section.count("Extrapolation levels", options.extrapolation_levels, 1, 12,
                "The number of runs, with 1, 2, 3, ... times the steps, that are extrapolated. 1 is plain Newmark.");
  section.choice("Preconditioner", options.preconditioner,
                 {{"auto", std::nullopt},
                  {"diagonalisation", Preconditioner::diagonalisation},
                  {"banded", Preconditioner::banded},
                  {"jacobi", Preconditioner::jacobi},
                  {"multigrid", Preconditioner::multigrid}},
                 "For Newton's linear systems. Diagonalisation needs a box on one rank, and banded one dimension; "
                 "multigrid is Trilinos's.");
  section.number("Work limit", options.work_limit, 1e3, 1e18,
                 "The most unknowns times time steps that the automatic choice spends on one attempt at the "
                 "tolerance. The default allows some minutes, and some seconds for rough data.");
}

} // namespace wavecert
