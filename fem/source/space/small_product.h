#pragma once

#include <wavecert/params/arrays.h>

namespace wavecert::fem {

/// out = left · right, or out += left · right. `left` and `out` are stored column by column without gaps.
struct Product {
  Index rows, columns, terms;
  const double *left, *right;
  bool right_is_transposed;
  double* out;
  bool add;
};

/// Multiplies with the widest vectors of this processor, straight from memory. BLAS would first copy its operands,
/// which for the matrices of one cell takes longer than the product. False if there is no kernel for the processor.
bool multiply_in_place(const Product& product);

} // namespace wavecert::fem
