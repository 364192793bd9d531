#pragma once

#include <wavecert/params/domain.h>

#include <filesystem>
#include <memory>

namespace wavecert {

/// A polygon or polyhedron, as a conforming mesh of straight-sided quadrilaterals or hexahedra.
class Mesh : public Domain {
public:
  /// Vertex numbers in tensor-product order (the first reference axis runs fastest), positively oriented.
  using Cell = std::vector<unsigned>;

  /// Face 2i + s of a cell is the one on which reference coordinate i equals s.
  struct BoundaryFace {
    unsigned cell, face, id;
  };

  /// One row for each vertex.
  virtual const Table& vertices() const = 0;
  virtual const std::vector<Cell>& cells() const = 0;
  virtual const std::vector<BoundaryFace>& boundary_faces() const = 0;

  /// The Gauss rule of interior_rule(), but with at least `least` points across each cell.
  virtual SpaceRule cell_rule(const std::vector<Index>& counts, Index least) const = 0;

protected:
  using Domain::Domain;
};

/// Reads a Gmsh file. Triangles and tetrahedra are split into quadrilaterals and hexahedra. A boundary face has the
/// number of its physical group as its id, or 0 if it is in none.
std::shared_ptr<const Mesh> read_gmsh(const std::filesystem::path& file, unsigned dimension);

} // namespace wavecert
