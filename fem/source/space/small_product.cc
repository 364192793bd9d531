#include "space/small_product.h"

#include <algorithm>
#include <cstring>

namespace wavecert::fem {

#ifdef __x86_64__
namespace {

template <int width>
struct Lanes {
  using Vector [[gnu::vector_size(width * sizeof(double))]] = double;
};

// A tile stays in registers. Its last vector is moved back to end at the last row, so no mask is needed.
template <int width, int vectors, int columns>
[[gnu::always_inline]] inline void multiply_tile(const Product& product, Index row, Index column) {
  using Vector = typename Lanes<width>::Vector;
  const Index rows = product.rows, term_stride = product.right_is_transposed ? product.columns : 1,
              column_stride = product.right_is_transposed ? 1 : product.terms;
  Index starts[vectors];
  for (int v = 0; v < vectors; ++v)
    starts[v] = std::min(row + v * width, rows - width);
  const double *left = product.left, *right = product.right + column * column_stride;
  double* out = product.out + column * rows;

  Vector sums[vectors][columns];
  for (int c = 0; c < columns; ++c)
    for (int v = 0; v < vectors; ++v) {
      Vector initial{};
      if (product.add)
        std::memcpy(&initial, out + c * rows + starts[v], sizeof(Vector));
      sums[v][c] = initial;
    }
  for (Index term = 0; term < product.terms; ++term, left += rows, right += term_stride)
    for (int v = 0; v < vectors; ++v) {
      Vector factor;
      std::memcpy(&factor, left + starts[v], sizeof(Vector));
      for (int c = 0; c < columns; ++c)
        sums[v][c] += factor * right[c * column_stride];
    }
  for (int c = 0; c < columns; ++c)
    for (int v = 0; v < vectors; ++v) {
      const Vector sum = sums[v][c];
      std::memcpy(out + c * rows + starts[v], &sum, sizeof(Vector));
    }
}

template <int width, int vectors>
[[gnu::always_inline]] inline void multiply_rows(const Product& product, Index row) {
  Index column = 0;
  for (; column + 4 <= product.columns; column += 4)
    multiply_tile<width, vectors, 4>(product, row, column);
  for (; column + 2 <= product.columns; column += 2)
    multiply_tile<width, vectors, 2>(product, row, column);
  if (column < product.columns)
    multiply_tile<width, vectors, 1>(product, row, column);
}

// Vectors may overlap only within a tile, which reads before it writes.
template <int width>
[[gnu::always_inline]] inline void multiply_with(const Product product) {
  if constexpr (width > 1)
    if (product.rows < width)
      return multiply_with<width / 2>(product);
  for (Index row = 0; row < product.rows;) {
    const Index remaining = (product.rows - row + width - 1) / width;
    const bool takes_three = remaining == 3 || remaining > 4;
    if (takes_three)
      multiply_rows<width, 3>(product, row);
    else
      multiply_rows<width, 2>(product, row);
    row += (takes_three ? 3 : 2) * width;
  }
}

[[gnu::target("avx512f,avx512vl,fma")]] void multiply_avx512(const Product& product) {
  multiply_with<8>(product);
}

[[gnu::target("avx2,fma")]] void multiply_avx2(const Product& product) {
  multiply_with<4>(product);
}

} // namespace

bool multiply_in_place(const Product& product) {
  if (__builtin_cpu_supports("avx512vl"))
    multiply_avx512(product);
  else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    multiply_avx2(product);
  else
    return false;
  return true;
}
#else
bool multiply_in_place(const Product&) {
  return false;
}
#endif

} // namespace wavecert::fem
