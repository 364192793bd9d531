// Matrix products in register tiles. kernels.cc includes this file once for each instruction set.

constexpr bool has_32_registers = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64;

/// A matrix of which single entries are read.
struct Strided {
  const double* data;
  Index row_stride, column_stride;
};

/// Calls finish(i, j, Σ_k a(i,k) · vector j of row k of b) for a tile of Rows × Vectors.
template <int Rows, int Vectors, class Finish>
HWY_INLINE void product_tile(Strided a, const double* b, Index b_stride, Index depth, Finish finish) {
  Number sums[Rows * Vectors];
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i)
    sums[i] = number(0);
  for (Index k = 0; k < depth; ++k, b += b_stride, a.data += a.column_stride) {
    Number row[Vectors];
#pragma GCC unroll 8
    for (int j = 0; j < Vectors; ++j)
      row[j] = load(b + j * lanes);
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      const Number entry = number(a.data[i * a.row_stride]);
#pragma GCC unroll 8
      for (int j = 0; j < Vectors; ++j)
        sums[i * Vectors + j] = hn::MulAdd(entry, row[j], sums[i * Vectors + j]);
    }
  }
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i)
    finish(i / Vectors, i % Vectors, sums[i]);
}

template <int Rows>
HWY_INLINE void multiply_rows(Strided a, Index row, const double* b, Index depth, double* c) {
  constexpr int vectors = has_32_registers ? 4 : 2;
  a.data += row * a.row_stride;
  for (Index point = 0; point < block_size; point += vectors * lanes)
    product_tile<Rows, vectors>(a, b + point, block_size, depth, [=](int i, int j, Number sum) HWY_ATTR {
      store(sum, c + (row + i) * block_size + point + j * lanes);
    });
}

/// c = a b in each channel, for a matrix a of rows × depth.
HWY_NOINLINE void multiply(Strided a, Index rows, Index depth, Index channels, const double* b, double* c) {
  for (Index channel = 0; channel < channels; ++channel, b += depth * block_size, c += rows * block_size) {
    Index row = 0;
    for (; row + 6 <= rows && rows - row != 8; row += 6)
      multiply_rows<6>(a, row, b, depth, c);
    for (; row + 4 <= rows; row += 4)
      multiply_rows<4>(a, row, b, depth, c);
    for (; row + 2 <= rows; row += 2)
      multiply_rows<2>(a, row, b, depth, c);
    if (row < rows)
      multiply_rows<1>(a, row, b, depth, c);
  }
}

/// Two sets of neurons on the same block.
struct NeuronPair {
  const double *left, *right;
  Index left_count, right_count, channels;
};

template <int Rows, int Columns>
HWY_INLINE void add_dot_tile(const NeuronPair& pair, Index row, Index column, double* matrix) {
  Number sums[Rows * Columns];
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Columns; ++i)
    sums[i] = number(0);
  for (Index channel = 0; channel < pair.channels; ++channel) {
    const double* left = pair.left + (channel * pair.left_count + row) * block_size;
    const double* right = pair.right + (channel * pair.right_count + column) * block_size;
#pragma GCC unroll 1
    for (Index point = 0; point < block_size; point += lanes) {
      Number rights[Columns];
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j)
        rights[j] = load(right + j * block_size + point);
#pragma GCC unroll 8
      for (int i = 0; i < Rows; ++i) {
        const Number entry = load(left + i * block_size + point);
#pragma GCC unroll 8
        for (int j = 0; j < Columns; ++j)
          sums[i * Columns + j] = hn::MulAdd(entry, rights[j], sums[i * Columns + j]);
      }
    }
  }
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Columns; ++i)
    matrix[(row + i / Columns) * pair.right_count + column + i % Columns] += sum_of(sums[i]);
}

template <int Rows>
HWY_INLINE void add_dot_rows(const NeuronPair& pair, Index row, double* matrix) {
  // Enough sums to keep the multipliers busy, and few enough to stay in registers.
  constexpr int columns = Rows == 1 ? 8 : has_32_registers ? 5 : 3;
  Index column = 0;
  for (; column + columns <= pair.right_count; column += columns)
    add_dot_tile<Rows, columns>(pair, row, column, matrix);
  for (; column + 2 <= pair.right_count; column += 2)
    add_dot_tile<Rows, 2>(pair, row, column, matrix);
  if (column < pair.right_count)
    add_dot_tile<Rows, 1>(pair, row, column, matrix);
}

/// Adds to entry (i,j) of a row-major matrix the product of left neuron i and right neuron j, summed over the
/// channels and points.
HWY_NOINLINE void add_dots(const NeuronPair& pair, double* matrix) {
  Index row = 0;
  for (; row + 4 <= pair.left_count; row += 4)
    add_dot_rows<4>(pair, row, matrix);
  for (; row < pair.left_count; ++row)
    add_dot_rows<1>(pair, row, matrix);
}

void add_gram(const double* panels, Index panel_stride, Index panel_count, Index rows, Index panel, double sign,
              double* matrix, Index matrix_stride) {
  constexpr int height = has_32_registers ? 8 : 4;
  constexpr Index most_rows = 256; // two panels of this depth stay close to the core
  for (Index first = 0; first < rows; first += most_rows) {
    const double* top = panels + first * panel_width;
    for (Index other = panel; other < panel_count; ++other)
      for (Index column = 0; column < panel_width; column += height)
        for (Index row = 0; row < panel_width; row += 3 * lanes) {
          double* corner = matrix + (panel * panel_width + column) * matrix_stride + other * panel_width + row;
          for (Index i = 0; i < height; ++i)
            for (Index j = 0; j < 3 * lanes; j += 8)
              hwy::Prefetch(corner + i * matrix_stride + j);
          product_tile<height, 3>({top + panel * panel_stride + column, 1, panel_width},
                                  top + other * panel_stride + row, panel_width, std::min(most_rows, rows - first),
                                  [=](int i, int j, Number sum) HWY_ATTR {
                                    double* entry = corner + i * matrix_stride + j * lanes;
                                    store(hn::MulAdd(number(sign), sum, load(entry)), entry);
                                  });
        }
  }
}
