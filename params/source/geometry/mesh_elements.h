#pragma once

#include <wavecert/params/mesh.h>

namespace wavecert {

/// A mesh as a file gives it. A simplex has one vertex more than its dimension; other elements are in tensor order.
struct MeshElements {
  struct Facet {
    Mesh::Cell vertices;
    unsigned id;
  };

  unsigned dimension = 0;
  std::vector<Eigen::Array3d> vertices;
  std::vector<Mesh::Cell> cells;
  std::vector<Facet> facets; ///< those with an id, on the boundary or inside
};

/// If any cell is a simplex, replaces every element by one tensor-product element at each of its corners.
void split_simplices(MeshElements& elements);

/// From tensor-product elements. Throws InputError if they are no valid mesh.
std::shared_ptr<const Mesh> make_mesh(const MeshElements& elements);

} // namespace wavecert
