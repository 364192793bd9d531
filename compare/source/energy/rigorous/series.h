#pragma once

#include <wavecert/params/interval.h>

#include <vector>

/// Power series in one variable, enclosed by Arb's ball arithmetic.
namespace wavecert::compare::energy {

using Series = std::vector<Interval>;

/// The first `count` Taylor coefficients of a function with one operand, at every point of `place`.
/// They are unbounded if the function is not smooth there. abs, sign and signed_power are not taken.
Series function_series(Operation operation, double exponent, Interval place, unsigned count);

/// Each column of `basis` holds Legendre coefficients on [−1, 1]. Returns the same polynomials in the variable that
/// runs from −1 to 1 over piece `piece` of `pieces` equal ones.
std::vector<Series> polynomials_on_piece(const Eigen::MatrixXd& basis, Index piece, Index pieces);

} // namespace wavecert::compare::energy
