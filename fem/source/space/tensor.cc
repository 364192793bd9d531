#include "space/tensor.h"

#include "space/small_product.h"

// The Fortran name, because deal.II also loads GSL, whose slow cblas_dgemm might be found first.
extern "C" void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*,
                       const int*, const double*, const int*, const double*, double*, const int*);

namespace wavecert::fem {
namespace {

void multiply(const Product& product) {
  // Longer sums need the blocking of BLAS to stay in the cache.
  if (product.terms <= 300 && multiply_in_place(product))
    return;
  const int rows = product.rows, columns = product.columns, terms = product.terms;
  const double one = 1, kept = product.add ? 1 : 0;
  dgemm_("N", product.right_is_transposed ? "T" : "N", &rows, &columns, &terms, &one, product.left, &rows,
         product.right, product.right_is_transposed ? &columns : &terms, &kept, product.out, &rows);
}

} // namespace

void contract(const Table& matrix, const double* in, double* out, Index inner, Index outer, bool add) {
  if (matrix.size() * inner * outer == 0)
    return;
  if (inner == 1)
    return multiply({matrix.rows(), outer, matrix.cols(), matrix.data(), in, false, out, add});
  for (Index slab = 0; slab < outer; ++slab)
    multiply({inner, matrix.rows(), matrix.cols(), in + slab * inner * matrix.cols(), matrix.data(), true,
              out + slab * inner * matrix.rows(), add});
}

Table matrix_product(const Table& left, const Table& right) {
  Table product(left.rows(), right.cols());
  contract(left, right.data(), product.data(), 1, right.cols());
  return product;
}

Table apply_factors(const std::vector<Table>& factors, const Table& columns) {
  Table result;
  const Table* source = &columns;
  Index inner = 1, remaining = columns.rows();
  for (const Table& factor : factors) {
    remaining /= factor.cols();
    Table next(inner * factor.rows() * remaining, columns.cols());
    contract(factor, source->data(), next.data(), inner, remaining * columns.cols());
    inner *= factor.rows();
    result = std::move(next);
    source = &result;
  }
  return result;
}

Index integer_power(Index base, unsigned exponent) {
  return exponent == 0 ? 1 : base * integer_power(base, exponent - 1);
}

} // namespace wavecert::fem
