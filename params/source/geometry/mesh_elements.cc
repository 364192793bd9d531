#include "geometry/mesh_elements.h"

#include <map>

namespace wavecert {
namespace {

class Splitter {
public:
  explicit Splitter(std::vector<Eigen::Array3d>& vertices) : vertices_(vertices) {}

  /// The piece at a corner joins the centres of the edges, faces and cell that touch the corner.
  Mesh::Cell piece(const Mesh::Cell& element, unsigned dimension, unsigned corner) {
    Mesh::Cell result(1U << dimension);
    for (unsigned axes = 0; axes < result.size(); ++axes) {
      std::vector<unsigned> face;
      for (unsigned k = 0; k < element.size(); ++k) {
        const bool belongs = element.size() == result.size()
                                 ? ((k ^ corner) & ~axes) == 0
                                 : k == corner || (axes >> (k < corner ? k : k - 1) & 1U) != 0;
        if (belongs)
          face.push_back(element[k]);
      }
      result[axes] = centre(face);
    }
    return result;
  }

private:
  unsigned centre(std::vector<unsigned> face) {
    if (face.size() == 1)
      return face[0];
    std::sort(face.begin(), face.end());
    const auto [entry, is_new] = centres_.try_emplace(face, vertices_.size());
    if (is_new) {
      Eigen::Array3d sum = Eigen::Array3d::Zero();
      for (const unsigned vertex : face)
        sum += vertices_[vertex];
      vertices_.emplace_back(sum / static_cast<double>(face.size()));
    }
    return entry->second;
  }

  std::vector<Eigen::Array3d>& vertices_;
  std::map<std::vector<unsigned>, unsigned> centres_;
};

} // namespace

void split_simplices(MeshElements& elements) {
  const unsigned dimension = elements.dimension;
  if (std::none_of(elements.cells.begin(), elements.cells.end(),
                   [&](const Mesh::Cell& cell) { return cell.size() == dimension + 1; }))
    return;
  Splitter splitter(elements.vertices);
  std::vector<Mesh::Cell> cells;
  for (const Mesh::Cell& cell : elements.cells)
    for (unsigned corner = 0; corner < cell.size(); ++corner)
      cells.push_back(splitter.piece(cell, dimension, corner));
  std::vector<MeshElements::Facet> facets;
  for (const MeshElements::Facet& facet : elements.facets)
    for (unsigned corner = 0; corner < facet.vertices.size(); ++corner)
      facets.push_back({splitter.piece(facet.vertices, dimension - 1, corner), facet.id});
  elements.cells = std::move(cells);
  elements.facets = std::move(facets);
}

} // namespace wavecert
