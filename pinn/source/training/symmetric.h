#pragma once

#include "architecture.h"

/// Threaded work on symmetric matrices that are stored in their lower triangle and filled to whole panels.
namespace wavecert::pinn::fitting {

/// A matrix A in the packed form of kernels::write_jacobian.
struct Panels {
  const double* data;
  Index stride, count, rows;
};

/// Adds `sign` · AᵀA to the bottom right corner of `matrix`.
void add_symmetric_product(const Panels& panels, double sign, Eigen::MatrixXd& matrix);

/// The factors of G + λ I.
class Cholesky {
public:
  /// False if that matrix is not positive definite in floating point.
  bool factorize(const Eigen::MatrixXd& gram, double damping);
  /// `right_side` may leave out the rows that fill the last panel.
  Vector solve(Vector right_side) const;

private:
  Eigen::MatrixXd factor_;
  Array packed_;
};

} // namespace wavecert::pinn::fitting
