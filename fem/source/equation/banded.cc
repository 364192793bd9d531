#include "equation/preconditioner.h"

extern "C" {
void dpbtrf_(const char*, const int*, const int*, double*, const int*, int*);
void dpbtrs_(const char*, const int*, const int*, const int*, const double*, const int*, double*, const int*, int*);
}

namespace wavecert::fem {

StepPreconditioner banded_solver(const WaveEquation& equation, double shift, double weight) {
  const Space& space = equation.space;
  const LineBasis& basis = space.basis;
  const LatticeAxis axis = free_nodes(equation, 0);
  std::vector<Index> rows = lattice_numbers(space, {axis});
  // A ring is numbered along both of its halves at once, which keeps the matrix banded at twice the width.
  if (axis.is_periodic)
    for (Index& row : rows)
      row = std::min(2 * row, 2 * (axis.count - row) - 1);
  const int size = axis.count, bands = basis.degree() * (axis.is_periodic ? 2 : 1), height = bands + 1;

  const Table speeds = squared_speeds(space, equation.problem.wave_speed);
  Table matrix = Table::Zero(height, size);
  std::vector<int> nodes(size);
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    const Table local = line_stiffness(space, 0, speeds.col(cell));
    const Index* cell_rows = &rows[cell * basis.size()];
    for (Index j = 0; j < basis.size(); ++j)
      if (const Index column = cell_rows[j]; column >= 0) {
        nodes[column] = space.cell_nodes(j, cell);
        for (Index i = 0; i < basis.size(); ++i)
          if (cell_rows[i] >= column)
            matrix(cell_rows[i] - column, column) += weight * local(i, j);
      }
  }
  for (Index column = 0; column < size; ++column)
    matrix(0, column) += shift * equation.mass()[nodes[column]];
  int status = 0;
  dpbtrf_("L", &size, &bands, matrix.data(), &height, &status);
  if (status != 0)
    throw std::runtime_error("LAPACK could not factorise the matrix of a time step");

  auto apply = [=, &equation, line = Array(size)](const Array& residual, Array& result) mutable {
    const int one = 1;
    for (Index k = 0; k < size; ++k)
      line[k] = residual[nodes[k]];
    dpbtrs_("L", &size, &bands, &one, matrix.data(), &height, line.data(), &size, &status);
    equation.clear_fixed(result);
    for (Index k = 0; k < size; ++k)
      result[nodes[k]] = line[k];
  };
  return {.apply = std::move(apply), .is_exact = true};
}

} // namespace wavecert::fem
