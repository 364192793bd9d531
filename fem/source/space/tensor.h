#pragma once

#include <wavecert/params/arrays.h>

#include <vector>

namespace wavecert::fem {

using IndexTable = Eigen::Array<int, Eigen::Dynamic, Eigen::Dynamic>;

/// out(i, r, o) = Σ_c matrix(r, c) in(i, c, o) for i < inner and o < outer, where i runs fastest.
/// With `add`, the sums are added to `out`.
void contract(const Table& matrix, const double* in, double* out, Index inner, Index outer, bool add = false);

Table matrix_product(const Table& left, const Table& right);

/// Applies factors[i] along axis i of each column, which holds a tensor whose first axis runs fastest.
Table apply_factors(const std::vector<Table>& factors, const Table& columns);

Index integer_power(Index base, unsigned exponent);

} // namespace wavecert::fem
