#pragma once

#include <wavecert/params/problem.h>

/// Polynomials on [−1, 1]. A basis is a matrix whose columns hold Legendre coefficients. Its entries are whole
/// numbers, so that every combination of its columns has the basis's properties exactly.
namespace wavecert::compare::energy {

using Matrix = Eigen::MatrixXd;

/// Functions, their first and their second derivatives.
using Tables = std::array<Matrix, 3>;

/// The polynomials up to `degree` that vanish on the axis's Dirichlet ends, or agree at its periodic ones.
Matrix space_basis(const Problem& problem, unsigned axis, Index degree);

/// All polynomials up to `degree` ≥ 3. The first four have a value of 10 or a slope of 30: the value and the slope at
/// −1, then those at 1. All other values and slopes at the ends vanish.
Matrix time_basis(Index degree);

/// The basis on [lower, upper], and its first two derivatives, with one row for each point.
Tables tabulate(const Matrix& basis, const Array& points, double lower, double upper);

/// Multiplies each column of `tensors` by the Kronecker product of `factors`, whose first index runs fastest.
Matrix transform(const std::vector<Matrix>& factors, Matrix tensors);

} // namespace wavecert::compare::energy
