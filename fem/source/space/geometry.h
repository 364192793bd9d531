#pragma once

#include "space/cell_function.h"

namespace wavecert::fem {

/// Where the nodes are, and the Gauss–Lobatto weights that make the diagonal mass matrix.
SpaceRule node_rule(const Space& space, const Problem& problem);

/// The nodes of the boundary faces of one kind. A node appears once for each face that it lies on.
struct FaceNodes {
  std::vector<int> nodes;
  Table coordinates;
  Table normals;
  Array weights;
};

/// If `data` may jump, the coordinates lie a hair inside their faces, so that each face gets its own limit.
FaceNodes face_nodes(const Space& space, const Problem& problem, BoundaryKind kind, const Formula& data = {});

/// c² at the nodes of each cell, a column for each. Where c jumps between cells, each cell gets its own limit.
Table squared_speeds(const Space& space, const Formula& wave_speed);

/// The values of a formula at points in space, at one time.
Array values_at(const Formula& formula, const Table& coordinates, double time = 0);

} // namespace wavecert::fem
