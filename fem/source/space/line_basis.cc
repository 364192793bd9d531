#include "space/line_basis.h"

#include "space/grid.h"

namespace wavecert::fem {

LineBasis::LineBasis(unsigned degree)
    : rule_(gauss_lobatto_rule(degree + 1)), barycentric_(Array::Ones(size())),
      derivative_(Table::Zero(size(), size())) {
  const Array& nodes = rule_.points;
  for (Index i = 0; i < size(); ++i)
    for (Index j = 0; j < size(); ++j)
      if (i != j)
        barycentric_[i] /= nodes[i] - nodes[j];
  for (Index i = 0; i < size(); ++i)
    for (Index j = 0; j < size(); ++j)
      if (i != j) {
        derivative_(i, j) = barycentric_[j] / barycentric_[i] / (nodes[i] - nodes[j]);
        derivative_(i, i) -= derivative_(i, j);
      }
}

Table LineBasis::values(const Array& points) const {
  Table table(size(), points.size());
  std::array<double, max_degree + 1> slopes{};
  for (Index k = 0; k < points.size(); ++k)
    evaluate(points[k], &table(0, k), slopes.data());
  return table.transpose();
}

// Products from the left and from the right need no division, so the point may lie on a node.
void LineBasis::evaluate(double point, double* values, double* slopes) const {
  double product = 1, slope = 0;
  const auto extend = [&](Index j) {
    slope = slope * (point - rule_.points[j]) + product;
    product *= point - rule_.points[j];
  };
  for (Index j = 0; j < size(); extend(j++)) {
    values[j] = barycentric_[j] * product;
    slopes[j] = barycentric_[j] * slope;
  }
  product = 1;
  slope = 0;
  for (Index j = size() - 1; j >= 0; extend(j--)) {
    slopes[j] = slopes[j] * product + values[j] * slope;
    values[j] *= product;
  }
}

} // namespace wavecert::fem
