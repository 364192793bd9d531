#include "energy/polynomials.h"

namespace wavecert::compare::energy {

Matrix space_basis(const Problem& problem, unsigned axis, Index degree) {
  const BoundaryKind lower = problem.boundary_kind(2 * axis), upper = problem.boundary_kind(2 * axis + 1);
  Matrix basis = Matrix::Identity(degree + 1, degree + 1);
  if (lower == BoundaryKind::neumann && upper == BoundaryKind::neumann)
    return basis;
  if (lower != upper) {
    basis.diagonal(-1).setConstant(lower == BoundaryKind::dirichlet ? 1 : -1);
    return basis.leftCols(degree);
  }
  basis.diagonal(-2).setConstant(-1);
  if (lower == BoundaryKind::dirichlet)
    return basis.leftCols(degree - 1);
  basis.col(degree - 1) = Eigen::VectorXd::Unit(degree + 1, 0);
  return basis.leftCols(degree);
}

Matrix time_basis(Index degree) {
  Matrix basis = Matrix::Zero(degree + 1, degree + 1);
  basis.topLeftCorner(4, 4) << 5, 5, 5, -5, -6, -3, 6, -3, 0, -5, 0, 5, 1, 3, -1, 3;
  for (Index k = 0; k + 4 <= degree; ++k) {
    basis(k, k + 4) = static_cast<double>(2 * k + 7);
    basis(k + 2, k + 4) = static_cast<double>(-2 * (2 * k + 5));
    basis(k + 4, k + 4) = static_cast<double>(2 * k + 3);
  }
  return basis;
}

Tables tabulate(const Matrix& basis, const Array& points, double lower, double upper) {
  const double stretch = 2 / (upper - lower);
  const Eigen::VectorXd place = (points - lower) * stretch - 1;
  Tables tables;
  tables.fill(Matrix::Zero(points.size(), basis.rows()));
  auto& [value, slope, curvature] = tables;
  value.col(0).setOnes();
  value.col(1) = place;
  slope.col(1).setConstant(stretch);
  for (Index k = 1; k + 1 < basis.rows(); ++k) {
    const auto n = static_cast<double>(k);
    value.col(k + 1) = ((2 * n + 1) * place.cwiseProduct(value.col(k)) - n * value.col(k - 1)) / (n + 1);
    slope.col(k + 1) = slope.col(k - 1) + (2 * n + 1) * stretch * value.col(k);
    curvature.col(k + 1) = curvature.col(k - 1) + (2 * n + 1) * stretch * slope.col(k);
  }
  for (Matrix& table : tables)
    table = table * basis;
  return tables;
}

Matrix transform(const std::vector<Matrix>& factors, Matrix tensors) {
  Index inner = 1;
  for (const Matrix& factor : factors) {
    const Index outer = tensors.size() / (inner * factor.cols());
    Matrix result(tensors.rows() / factor.cols() * factor.rows(), tensors.cols());
    const auto slice = [](Matrix& matrix, Index k, Index rows, Index columns) {
      return Eigen::Map<Matrix>(matrix.data() + k * rows * columns, rows, columns);
    };
    if (inner == 1)
      slice(result, 0, factor.rows(), outer).noalias() = factor * slice(tensors, 0, factor.cols(), outer);
    else
      for (Index k = 0; k < outer; ++k)
        slice(result, k, inner, factor.rows()).noalias() = slice(tensors, k, inner, factor.cols()) * factor.transpose();
    tensors = std::move(result);
    inner *= factor.rows();
  }
  return tensors;
}

} // namespace wavecert::compare::energy
