#include "result/nodal_flux.h"

#include "space/geometry.h"

#include <wavecert/params/parallel.h>

namespace wavecert::fem {
namespace {

std::vector<Table> mean_flux(const Problem& problem, const Trajectory& trajectory) {
  const Space& space = trajectory.space;
  const Table speeds = squared_speeds(space, problem.wave_speed);
  const UnitPoints nodes = unit_tensor_points(space.basis.rule(), space.dimension());
  const Array unit_weights = unit_tensor_weights(space.basis.rule(), space.dimension());
  std::vector<Table> flux(space.dimension(), Table::Zero(space.node_count(), trajectory.values.cols()));
  for_each_block(trajectory.values.cols(), 16, [&](Index first, Index count) {
    for (Index cell = 0; cell < space.cell_count(); ++cell) {
      CellPoints points(space, cell, nodes);
      UnitFunction function = points.function(space.gather(trajectory.values, cell, first, count));
      const Array weights = unit_weights * points.map().determinant().abs() * speeds.col(cell);
      for (unsigned axis = 0; axis < space.dimension(); ++axis) {
        const Table derivative = points.derivative(function, axis);
        for (Index column = 0; column < count; ++column)
          for (Index k = 0; k < weights.size(); ++k)
            flux[axis](space.cell_nodes(k, cell), first + column) += weights[k] * derivative(k, column);
      }
    }
  });
  const Array mass = node_rule(space, problem).weights;
  for (Table& component : flux) {
    for (Index column = 0; column < component.cols(); ++column)
      space.partition->add_shared(component.col(column).data());
    component.colwise() /= mass;
  }
  return flux;
}

// At a node, σ moves along the normals of its faces by a least-squares step. For parallel or perpendicular normals,
// as on a box or a ball, that meets every face's condition.
void impose_neumann(const Problem& problem, const Trajectory& trajectory, std::vector<Table>& flux) {
  const Space& space = trajectory.space;
  const FaceNodes faces = face_nodes(space, problem, BoundaryKind::neumann, problem.boundary_flux);
  const auto sum_at_nodes = [&](const Array& values) {
    Array sums = Array::Zero(space.node_count());
    for (Index k = 0; k < values.size(); ++k)
      sums[faces.nodes[k]] += values[k];
    space.partition->add_shared(sums.data());
    return sums;
  };
  // For each face at each node, Σ (n·n')² over the faces there.
  Array overlap = Array::Zero(faces.nodes.size());
  for (unsigned i = 0; i < space.dimension(); ++i)
    for (unsigned j = 0; j < space.dimension(); ++j) {
      const Array product = faces.normals.col(i) * faces.normals.col(j);
      overlap += product * sum_at_nodes(product)(faces.nodes);
    }
  const std::array data{problem.boundary_flux, problem.boundary_flux.derivative(Variable::t)};
  for (Index column = 0; column < trajectory.values.cols(); ++column) {
    Array mismatch = values_at(data[column % 2], faces.coordinates, trajectory.time.breaks[column / 2]);
    for (unsigned axis = 0; axis < space.dimension(); ++axis)
      mismatch -= faces.normals.col(axis) * flux[axis].col(column)(faces.nodes);
    for (unsigned axis = 0; axis < space.dimension(); ++axis)
      flux[axis].col(column) += sum_at_nodes(faces.normals.col(axis) * mismatch / overlap);
  }
}

} // namespace

std::vector<Table> nodal_flux(const Problem& problem, const Trajectory& trajectory) {
  std::vector<Table> flux = mean_flux(problem, trajectory);
  if (!problem.neumann_boundaries.empty())
    impose_neumann(problem, trajectory, flux);
  return flux;
}

} // namespace wavecert::fem
