#include "equation/stiffness.h"

#include "space/cell_function.h"

namespace wavecert::fem {

Stiffness::Stiffness(const Space& space, const Table& squared_speeds)
    : space_(space), transposed_derivative_(space.basis.derivative().transpose()) {
  const unsigned dimension = space.dimension();
  const Interpolation interpolation(space.shape_basis, unit_tensor_points(space.basis.rule(), dimension));
  const Array unit_weights = unit_tensor_weights(space.basis.rule(), dimension);
  const Index size = unit_weights.size();
  metric_.setZero(squared_speeds.size(), space.is_box() ? dimension : dimension * (dimension + 1) / 2);
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    const CellMap map(space, cell, interpolation);
    const Array weights = unit_weights * map.determinant().abs() * squared_speeds.col(cell);
    for (unsigned a = 0; a < dimension; ++a)
      for (unsigned b = space.is_box() ? a : 0; b <= a; ++b)
        for (unsigned axis = 0; axis < dimension; ++axis)
          metric_.col(component(a, b)).segment(cell * size, size) +=
              weights * map.inverse(a, axis) * map.inverse(b, axis);
  }
}

void Stiffness::apply(const Array& values, Array& product) const {
  const unsigned dimension = space_.dimension();
  const Index line = space_.basis.size(), size = space_.cell_nodes.rows();
  // As many cells at once as stay in the cache.
  const Index batch = std::min(metric_.rows(), size * std::max<Index>(1, 1024 / size));
  Table work(batch, dimension + 2);
  double* local = work.col(dimension).data();
  product.setZero(values.size());
  for (Index begin = 0; begin < metric_.rows(); begin += batch) {
    const Index count = std::min(batch, metric_.rows() - begin);
    const int* nodes = space_.cell_nodes.data() + begin;
    const auto term = [&](unsigned a, unsigned b) {
      return metric_.col(component(a, b)).segment(begin, count) * work.col(b).head(count);
    };
    for (Index k = 0; k < count; ++k)
      local[k] = values[nodes[k]];
    for (Index a = 0, inner = 1; a < dimension; ++a, inner *= line)
      contract(space_.basis.derivative(), local, work.col(a).data(), inner, count / (inner * line));
    for (Index a = 0, inner = 1; a < dimension; ++a, inner *= line) {
      auto flux = work.col(dimension + 1).head(count);
      if (metric_.cols() == dimension)
        flux = term(a, a);
      else if (dimension == 2)
        flux = term(a, 0) + term(a, 1);
      else
        flux = term(a, 0) + term(a, 1) + term(a, 2);
      contract(transposed_derivative_, flux.data(), local, inner, count / (inner * line), a > 0);
    }
    for (Index k = 0; k < count; ++k)
      product[nodes[k]] += local[k];
  }
  space_.partition->add_shared(product.data());
}

Array Stiffness::diagonal() const {
  const Index line = space_.basis.size();
  const Table squares = transposed_derivative_.square();
  Array local(metric_.rows()), diagonal = Array::Zero(space_.node_count());
  for (Index a = 0, inner = 1; a < space_.dimension(); ++a, inner *= line)
    contract(squares, metric_.col(a).data(), local.data(), inner, local.size() / (inner * line), a > 0);
  for (Index k = 0; k < local.size(); ++k)
    diagonal[space_.cell_nodes(k)] += local[k];
  space_.partition->add_shared(diagonal.data());
  return diagonal;
}

void Stiffness::for_each_edge(const std::function<void(int, int, double)>& visit) const {
  const auto& [points, weights] = space_.basis.rule();
  const Index line = space_.basis.size();
  for (Index a = 0, stride = 1; a < space_.dimension(); ++a, stride *= line)
    for (Index k = 0; k < metric_.rows(); ++k)
      if (const Index i = k / stride % line; i + 1 < line)
        visit(space_.cell_nodes(k), space_.cell_nodes(k + stride),
              (metric_(k, a) / weights[i] + metric_(k + stride, a) / weights[i + 1]) / 2 / (points[i + 1] - points[i]));
}

} // namespace wavecert::fem
