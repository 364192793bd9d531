#include "geometry/mesh_elements.h"

#include <wavecert/params/cell_map.h>
#include <wavecert/params/errors.h>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <map>
#include <set>

namespace wavecert {
namespace {

// The vertices that the cells use, and the elements in terms of their rows.
Table used_vertices(MeshElements& elements) {
  constexpr unsigned unused = -1;
  std::vector<unsigned> rows(elements.vertices.size(), unused);
  Table vertices(elements.vertices.size(), 3);
  unsigned count = 0;
  for (Mesh::Cell& cell : elements.cells)
    for (unsigned& vertex : cell) {
      if (rows[vertex] == unused)
        vertices.row(rows[vertex] = count++) = elements.vertices[vertex];
      vertex = rows[vertex];
    }
  for (MeshElements::Facet& facet : elements.facets)
    for (unsigned& vertex : facet.vertices)
      vertex = rows[vertex];
  const Array extent = vertices.topRows(count).colwise().maxCoeff() - vertices.topRows(count).colwise().minCoeff();
  if (elements.dimension == 2 && extent[2] > 1e-9 * extent.maxCoeff())
    throw InputError("the mesh is not parallel to the x-y plane. Turn it, or mesh a volume and set Dimension = 3.");
  return vertices.topLeftCorner(count, elements.dimension);
}

std::vector<unsigned> sorted_face(const Mesh::Cell& cell, unsigned face) {
  std::vector<unsigned> vertices;
  for (unsigned k = 0; k < cell.size(); ++k)
    if ((k >> face / 2 & 1U) == face % 2)
      vertices.push_back(cell[k]);
  std::sort(vertices.begin(), vertices.end());
  return vertices;
}

class CellMesh final : public Mesh {
public:
  CellMesh(Table vertices, MeshElements elements)
      : Mesh(vertices.colwise().minCoeff().transpose(), vertices.colwise().maxCoeff().transpose()),
        vertices_(std::move(vertices)), cells_(std::move(elements.cells)),
        buckets_per_axis_(1 + static_cast<Index>(std::pow(cells_.size(), 1.0 / dimension()))) {
    for (Cell& cell : cells_)
      orient(cell);
    find_boundary(elements.facets);
    fill_buckets();
  }

  const Table& vertices() const override { return vertices_; }
  const std::vector<Cell>& cells() const override { return cells_; }
  const std::vector<BoundaryFace>& boundary_faces() const override { return faces_; }

  double volume() const override { return rule({Quadrature::gauss, {}, 2}, interior_patches()).weights.sum(); }
  double surface() const override { return rule({Quadrature::gauss, {}, 2}, faces_).weights.sum(); }

  double diameter() const override {
    const Eigen::MatrixXd hull = boundary_vertices();
    double largest = 0;
    for (Index k = 0; k < hull.rows(); ++k)
      largest = std::max(largest, (hull.topRows(k + 1).rowwise() - hull.row(k)).rowwise().squaredNorm().maxCoeff());
    return std::sqrt(largest);
  }

  bool is_convex() const override {
    const Eigen::MatrixXd hull = boundary_vertices();
    const BoundaryRule centres = rule({Quadrature::gauss, {}, 1}, faces_);
    for (Index k = 0; k < centres.size(); ++k) {
      const Eigen::VectorXd normal = centres.normals.row(k);
      if ((hull * normal).maxCoeff() > normal.dot(centres.coordinates.row(k).matrix()) + 1e-9 * sides().maxCoeff())
        return false;
    }
    return true;
  }

  bool contains(const Array& point) const override {
    Eigen::Vector3d padded = Eigen::Vector3d::Zero();
    padded.head(dimension()) = point;
    if (!point.allFinite())
      return false;
    const std::vector<unsigned>& near = buckets_[bucket_number(bucket_of(padded))];
    return std::any_of(near.begin(), near.end(), [&](unsigned cell) { return map(cell).locate(padded).has_value(); });
  }

  std::vector<unsigned> boundary_ids() const override {
    std::set<unsigned> ids;
    for (const BoundaryFace& face : faces_)
      ids.insert(face.id);
    return {ids.begin(), ids.end()};
  }

  SpaceRule interior_rule(Quadrature family, const std::vector<Index>& counts) const override {
    return rule({family, counts, 1}, interior_patches());
  }

  SpaceRule cell_rule(const std::vector<Index>& counts, Index least) const override {
    return rule({Quadrature::gauss, counts, least}, interior_patches());
  }

  std::vector<BoundaryRule> boundary_rules(Quadrature family, const std::vector<Index>& counts) const override {
    std::vector<BoundaryRule> rules;
    for (const unsigned id : boundary_ids()) {
      std::vector<BoundaryFace> faces = faces_;
      std::erase_if(faces, [&](const BoundaryFace& face) { return face.id != id; });
      rules.push_back(rule({family, counts, 1}, faces));
      rules.back().id = id;
    }
    return rules;
  }

  std::string identity() const override {
    boost::crc_32_type checksum;
    checksum.process_bytes(vertices_.data(), vertices_.size() * sizeof(double));
    for (const Cell& cell : cells_)
      checksum.process_bytes(cell.data(), cell.size() * sizeof(unsigned));
    checksum.process_bytes(faces_.data(), faces_.size() * sizeof(BoundaryFace));
    return fmt::format("mesh of {} cells in {}D with checksum {:08x}", cells_.size(), dimension(), checksum.checksum());
  }

private:
  struct Fineness {
    Quadrature family;
    std::vector<Index> counts; ///< across the bounding box
    Index least;               ///< across a cell
  };

  static constexpr unsigned whole_cell = 6; ///< in place of a face's number

  CellMap map(unsigned cell) const { return {vertices_, cells_[cell]}; }

  void orient(Cell& cell) const {
    const CellMap cell_map(vertices_, cell);
    Array determinants(cell.size());
    for (unsigned k = 0; k < cell.size(); ++k)
      determinants[k] = cell_map.at(Eigen::Vector3d(k & 1U, k >> 1U & 1U, k >> 2U)).jacobian.determinant();
    if ((determinants < 0).all())
      for (unsigned k = 0; k < cell.size(); k += 2)
        std::swap(cell[k], cell[k + 1]);
    else if (!(determinants > 0).all())
      throw InputError(fmt::format("the cell at ({:.4g}) is flat or not convex. Mesh again, without recombining.",
                                   fmt::join(vertices_.row(cell[0]), ", ")));
  }

  void find_boundary(const std::vector<MeshElements::Facet>& facets) {
    std::map<std::vector<unsigned>, BoundaryFace> unpaired;
    for (unsigned cell = 0; cell < cells_.size(); ++cell)
      for (unsigned face = 0; face < 2 * dimension(); ++face)
        if (const auto [entry, is_new] =
                unpaired.try_emplace(sorted_face(cells_[cell], face), BoundaryFace{cell, face, 0});
            !is_new)
          unpaired.erase(entry);
    for (MeshElements::Facet facet : facets) {
      std::sort(facet.vertices.begin(), facet.vertices.end());
      const auto entry = unpaired.find(facet.vertices);
      if (entry == unpaired.end())
        continue;
      if (entry->second.id != 0 && entry->second.id != facet.id)
        throw InputError(fmt::format("a boundary face is in the physical groups {} and {}. Keep it in one.",
                                     entry->second.id, facet.id));
      entry->second.id = facet.id;
    }
    if (unpaired.empty())
      throw InputError("the mesh has no boundary, so its cells are repeated. Save the mesh again.");
    for (const auto& entry : unpaired)
      faces_.push_back(entry.second);
  }

  Eigen::Array3i bucket_of(const Eigen::Array3d& point) const {
    Eigen::Array3i bucket = Eigen::Array3i::Zero();
    bucket.head(dimension()) = ((point.head(dimension()) - lower()) / sides() * buckets_per_axis_)
                                   .max(0)
                                   .min(buckets_per_axis_ - 1)
                                   .cast<int>();
    return bucket;
  }

  Index bucket_number(const Eigen::Array3i& bucket) const {
    return bucket[0] + buckets_per_axis_ * (bucket[1] + buckets_per_axis_ * bucket[2]);
  }

  void fill_buckets() {
    buckets_.resize(static_cast<std::size_t>(std::pow(buckets_per_axis_, dimension())));
    const double slack = 1e-9 * sides().maxCoeff();
    for (unsigned cell = 0; cell < cells_.size(); ++cell) {
      const Eigen::Array3i first = bucket_of(map(cell).lower() - slack), last = bucket_of(map(cell).upper() + slack);
      for (int i = first[0]; i <= last[0]; ++i)
        for (int j = first[1]; j <= last[1]; ++j)
          for (int k = first[2]; k <= last[2]; ++k)
            buckets_[bucket_number({i, j, k})].push_back(cell);
    }
  }

  Eigen::MatrixXd boundary_vertices() const {
    std::set<unsigned> rows;
    for (const BoundaryFace& face : faces_)
      for (const unsigned vertex : sorted_face(cells_[face.cell], face.face))
        rows.insert(vertex);
    return vertices_(std::vector(rows.begin(), rows.end()), Eigen::all);
  }

  std::vector<BoundaryFace> interior_patches() const {
    std::vector<BoundaryFace> patches(cells_.size());
    for (unsigned cell = 0; cell < cells_.size(); ++cell)
      patches[cell] = {cell, whole_cell, 0};
    return patches;
  }

  SpaceRule reference_rule(Quadrature family, Index count, unsigned face) const {
    std::vector<LineRule> axes(dimension(), line_rule(family, count, 0, 1));
    axes.resize(3, {Array::Zero(1), Array::Ones(1)});
    if (face != whole_cell)
      axes[face / 2] = {Array::Constant(1, face % 2), Array::Ones(1)};
    return tensor_rule(axes);
  }

  BoundaryRule rule(const Fineness& fineness, const std::vector<BoundaryFace>& patches) const {
    std::map<std::pair<Index, unsigned>, SpaceRule> references;
    std::vector<double> rows; // point, weight, normal
    for (const BoundaryFace& patch : patches) {
      const CellMap cell_map = map(patch.cell);
      const Eigen::Array3d extent = cell_map.upper() - cell_map.lower();
      Index count = fineness.least;
      for (unsigned axis = 0; axis < dimension() && axis < fineness.counts.size(); ++axis)
        count = std::max<Index>(count, std::ceil(fineness.counts[axis] * extent[axis] / sides()[axis]));
      SpaceRule& reference = references[{count, patch.face}];
      if (reference.size() == 0)
        reference = reference_rule(fineness.family, count, patch.face);
      for (Index k = 0; k < reference.size(); ++k) {
        const auto [point, jacobian] = cell_map.at(reference.coordinates.row(k));
        Eigen::Vector3d normal = Eigen::Vector3d::UnitX();
        if (patch.face != whole_cell)
          normal = (patch.face % 2 == 1 ? 1.0 : -1.0) * jacobian.inverse().row(patch.face / 2);
        const double weight = reference.weights[k] * jacobian.determinant() * normal.norm();
        normal.normalize();
        rows.insert(rows.end(), {point[0], point[1], point[2], weight, normal[0], normal[1], normal[2]});
      }
    }
    const Eigen::Map<const Table> columns(rows.data(), 7, std::ssize(rows) / 7);
    return {{{columns.topRows(dimension()).transpose()}, columns.row(3).transpose()},
            columns.middleRows(4, dimension()).transpose()};
  }

  Table vertices_;
  std::vector<Cell> cells_;
  std::vector<BoundaryFace> faces_;
  Index buckets_per_axis_;
  std::vector<std::vector<unsigned>> buckets_; ///< a grid over the bounding box, with the cells that meet each part
};

} // namespace

std::shared_ptr<const Mesh> make_mesh(const MeshElements& elements) {
  MeshElements renumbered = elements;
  Table vertices = used_vertices(renumbered);
  return std::make_shared<CellMesh>(std::move(vertices), std::move(renumbered));
}

} // namespace wavecert
