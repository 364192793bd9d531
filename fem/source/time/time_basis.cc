#include "time/time_basis.h"

#include "space/tensor.h"

#include <algorithm>

namespace wavecert::fem {

Index TimeBasis::piece(double time) const {
  const double* inner_breaks = breaks.data() + 1;
  return std::upper_bound(inner_breaks, inner_breaks + piece_count() - 1, time) - inner_breaks;
}

Index TimeBasis::first_column(Index piece) const {
  return 2 * std::clamp<Index>(piece + 1 - stencil / 2, 0, breaks.size() - stencil);
}

// With the Lagrange polynomial l of node j, the weight of u_t is (s − s_j) l², and that of u is
// l² − 2 l'(s_j) (s − s_j) l². Both are expanded in powers of s, which runs from −½ to ½ over the piece.
Table TimeBasis::weights(Index piece, const Array& times, unsigned derivative) const {
  const double length = breaks[piece + 1] - breaks[piece], middle = breaks[piece] + length / 2;
  const Array nodes = (breaks.segment(first_column(piece) / 2, stencil) - middle) / length;
  const auto multiply_by_linear = [](Array& polynomial, double root, double scale) {
    for (Index power = polynomial.size() - 1; power >= 0; --power)
      polynomial[power] = scale * ((power > 0 ? polynomial[power - 1] : 0) - root * polynomial[power]);
  };
  Table coefficients(width(), width());
  Array polynomial(width());
  for (Index j = 0; j < stencil; ++j) {
    polynomial.setZero()[0] = 1;
    double slope = 0;
    for (Index i = 0; i < stencil; ++i)
      if (i != j) {
        const double scale = 1 / (nodes[j] - nodes[i]);
        multiply_by_linear(polynomial, nodes[i], scale);
        multiply_by_linear(polynomial, nodes[i], scale);
        slope += scale;
      }
    coefficients.row(2 * j) = polynomial.transpose();
    multiply_by_linear(polynomial, nodes[j], 1);
    coefficients.row(2 * j) -= 2 * slope * polynomial.transpose();
    coefficients.row(2 * j + 1) = length * polynomial.transpose();
  }

  Table powers = Table::Zero(width(), times.size());
  Array power = Array::Constant(times.size(), std::pow(length, -static_cast<double>(derivative)));
  for (Index exponent = derivative; exponent < width(); ++exponent) {
    double factor = 1;
    for (unsigned taken = 0; taken < derivative; ++taken)
      factor *= exponent - taken;
    powers.row(exponent) = factor * power.transpose();
    power *= (times - middle) / length;
  }
  return matrix_product(coefficients, powers);
}

Array extrapolation_weights(unsigned levels) {
  Array weights = Array::Ones(levels);
  for (Index k = 1; k <= levels; ++k)
    for (Index j = 1; j <= levels; ++j)
      if (j != k)
        weights[k - 1] *= static_cast<double>(k * k) / (k * k - j * j);
  return weights;
}

} // namespace wavecert::fem
