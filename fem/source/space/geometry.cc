#include "space/geometry.h"

namespace wavecert::fem {
namespace {

// Far enough from a jump to survive the rounding of coordinates, and near enough to change nothing else.
void move_inwards(const Formula& data, Table& coordinates) {
  if (data.kink_arguments().empty())
    return;
  for (Index axis = 0; axis < coordinates.cols(); ++axis)
    coordinates.col(axis) += 1e-11 * (coordinates.col(axis).mean() - coordinates.col(axis));
}

Interpolation shapes_at_nodes(const Space& space) {
  return {space.shape_basis, unit_tensor_points(space.basis.rule(), space.dimension())};
}

Table rows_to_table(const std::vector<double>& values, Index columns) {
  return Eigen::Map<const Table>(values.data(), columns, values.size() / columns).transpose();
}

} // namespace

SpaceRule node_rule(const Space& space, const Problem& problem) {
  const unsigned dimension = space.dimension();
  const Interpolation interpolation = shapes_at_nodes(space);
  const Array unit_weights = unit_tensor_weights(space.basis.rule(), dimension);
  SpaceRule rule;
  rule.coordinates.resize(space.node_count(), dimension);
  rule.weights.setZero(space.node_count());
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    CellMap map(space, cell, interpolation);
    const Table& position = map.position().value();
    for (Index k = 0; k < unit_weights.size(); ++k) {
      const int node = space.cell_nodes(k, cell);
      rule.weights[node] += unit_weights[k] * std::abs(map.determinant()[k]);
      rule.coordinates.row(node) = position.row(k);
    }
  }
  space.partition->add_shared(rule.weights.data());
  for (unsigned axis = 0; axis < dimension; ++axis) {
    auto coordinate = rule.coordinates.col(axis);
    const double lower = space.domain->lower()[axis], upper = space.domain->upper()[axis];
    if (problem.periodic_directions.contains(axis))
      coordinate = (coordinate > upper - 1e-4 * space.cell_width(axis)).select(lower, coordinate);
    // Ranks that share a node must agree on its place to the last bit.
    coordinate *= space.partition->shares();
    space.partition->add_shared(coordinate.data());
    // Rounding must not carry a node to where a formula such as sqrt(1 − x) is undefined.
    coordinate = coordinate.max(lower).min(upper);
  }
  return rule;
}

FaceNodes face_nodes(const Space& space, const Problem& problem, BoundaryKind kind, const Formula& data) {
  const unsigned dimension = space.dimension();
  const Index size = space.basis.size();
  const Interpolation interpolation = shapes_at_nodes(space);
  const Array unit_weights = unit_tensor_weights(space.basis.rule(), dimension) / space.basis.rule().weights[0];
  FaceNodes result;
  std::vector<double> coordinates, normals, weights;
  for (Index cell = 0; cell < space.cell_count(); ++cell)
    for (unsigned face = 0; face < 2 * dimension; ++face) {
      if (space.face_ids(face, cell) < 0 || problem.boundary_kind(space.face_ids(face, cell)) != kind)
        continue;
      CellMap map(space, cell, interpolation);
      const Index stride = integer_power(size, face / 2);
      Table points(unit_weights.size() / size, dimension);
      Array normal(dimension);
      for (Index row = 0; row < points.rows(); ++row) {
        const Index k = row % stride + stride * (face % 2 * (size - 1) + row / stride * size);
        for (unsigned axis = 0; axis < dimension; ++axis)
          normal[axis] = (face % 2 == 1 ? 1 : -1) * map.inverse(face / 2, axis)[k];
        const double length = normal.matrix().norm();
        result.nodes.push_back(space.cell_nodes(k, cell));
        weights.push_back(unit_weights[k] * std::abs(map.determinant()[k]) * length);
        for (unsigned axis = 0; axis < dimension; ++axis)
          normals.push_back(normal[axis] / length);
        points.row(row) = map.position().value().row(k);
      }
      move_inwards(data, points);
      points.transposeInPlace();
      coordinates.insert(coordinates.end(), points.data(), points.data() + points.size());
    }
  result.coordinates = rows_to_table(coordinates, dimension);
  result.normals = rows_to_table(normals, dimension);
  result.weights = rows_to_table(weights, 1);
  return result;
}

Table squared_speeds(const Space& space, const Formula& wave_speed) {
  const Index size = space.cell_nodes.rows();
  if (const auto speed = wave_speed.constant())
    return Table::Constant(size, space.cell_count(), *speed * *speed);
  const Interpolation interpolation = shapes_at_nodes(space);
  Table coordinates(size * space.cell_count(), space.dimension());
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    Table points = interpolation(space.shape(cell));
    move_inwards(wave_speed, points);
    coordinates.middleRows(cell * size, size) = points;
  }
  const Array speeds = values_at(wave_speed, coordinates);
  return Eigen::Map<const Table>(speeds.data(), size, space.cell_count()).square();
}

Array values_at(const Formula& formula, const Table& coordinates, double time) {
  return formula.evaluate(space_time_points({coordinates}, Array::Constant(1, time)));
}

} // namespace wavecert::fem
