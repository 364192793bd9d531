// Transfinite interpolation of the boundary mismatch into the cells that touch the boundary.
#include "energy/lifting.h"

#include <wavecert/params/cell_map.h>

#include <bit>
#include <numeric>

namespace wavecert::compare::energy {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// A face, an edge or a vertex of the unit cell: the coordinates in `fixed` equal the bits of `corner`.
struct Part {
  unsigned fixed, corner;

  static Part face(unsigned number) { return {1U << number / 2, (number % 2) << number / 2}; }
  bool is_fixed(unsigned axis) const { return (fixed >> axis & 1U) != 0; }
  double end(unsigned axis) const { return corner >> axis & 1U; }
  bool contains(const Part& other) const { return (other.fixed & fixed) == fixed && (other.corner & fixed) == corner; }

  Vector3d project(Vector3d point) const {
    for (unsigned axis = 0; axis < 3; ++axis)
      if (is_fixed(axis))
        point[axis] = end(axis);
    return point;
  }

  std::vector<unsigned> vertices(const Mesh::Cell& cell) const {
    std::vector<unsigned> result;
    for (unsigned k = 0; k < cell.size(); ++k)
      if ((k & fixed) == corner)
        result.push_back(cell[k]);
    std::ranges::sort(result);
    return result;
  }
};

std::vector<Part> all_parts(unsigned dimension) {
  std::vector<Part> parts;
  for (unsigned fixed = 1; fixed < 1U << dimension; ++fixed)
    for (unsigned corner = 0; corner < 1U << dimension; ++corner)
      if ((corner & ~fixed) == 0)
        parts.push_back({fixed, corner});
  return parts;
}

/// What a cell takes from the boundary.
struct Contacts {
  std::vector<std::pair<Part, int>> values; ///< parts on the Dirichlet boundary, with inclusion–exclusion weights
  std::vector<unsigned> fluxes;             ///< faces on the Neumann boundary
};

std::vector<Contacts> find_contacts(const Problem& problem, const Mesh& mesh) {
  const std::vector<Part> parts = all_parts(mesh.dimension());
  std::vector<Contacts> contacts(mesh.cells().size());
  std::set<std::vector<unsigned>> dirichlet;
  for (const auto& [cell, face, id] : mesh.boundary_faces())
    if (problem.boundary_kind(id) == BoundaryKind::neumann)
      contacts[cell].fluxes.push_back(face);
    else
      for (const Part& part : parts)
        if (Part::face(face).contains(part))
          dirichlet.insert(part.vertices(mesh.cells()[cell]));

  for (std::size_t cell = 0; cell < contacts.size(); ++cell) {
    std::vector<Part> held;
    std::ranges::copy_if(parts, std::back_inserter(held),
                         [&](const Part& part) { return dirichlet.contains(part.vertices(mesh.cells()[cell])); });
    for (const Part& part : held) {
      int weight = 0;
      for (const Part& larger : held)
        if (larger.contains(part))
          weight += std::popcount(larger.fixed ^ part.fixed) % 2 == 0 ? 1 : -1;
      if (weight != 0)
        contacts[cell].values.emplace_back(part, weight);
    }
  }
  return contacts;
}

/// At row `target`, the lifting gains blend · η and its gradient from_value · η + from_gradient · ∇η, where η is the
/// mismatch at `source`.
struct ValueLink {
  Index target;
  Vector3d source;
  double blend;
  Vector3d from_value;
  Matrix3d from_gradient;
};

ValueLink value_link(const CellMap& map, const Vector3d& place, Index target, const Part& part, double weight) {
  const CellMap::Image source = map.at(part.project(place));
  Vector3d factors = Vector3d::Ones(), slopes = Vector3d::Zero();
  Matrix3d tangents = source.jacobian.transpose();
  for (unsigned axis = 0; axis < 3; ++axis)
    if (part.is_fixed(axis)) {
      factors[axis] = 1 - std::abs(place[axis] - part.end(axis));
      slopes[axis] = 2 * part.end(axis) - 1;
      tangents.row(axis).setZero();
    }
  for (unsigned axis = 0; axis < 3; ++axis)
    slopes[axis] *= weight * factors[(axis + 1) % 3] * factors[(axis + 2) % 3];
  const Matrix3d to_space = map.at(place).jacobian.inverse().transpose();
  const double blend = weight * factors.prod();
  return {target, source.point, blend, to_space * slopes, blend * to_space * tangents};
}

/// The same for the mismatch η of the normal flux. Piola's transform keeps the normal flux zero on the other faces.
struct FluxLink {
  Index target;
  Vector3d source, normal, flux;
  double divergence;
};

FluxLink flux_link(const CellMap& map, const Vector3d& place, Index target, unsigned face) {
  const unsigned axis = face / 2;
  const double end = face % 2, outwards = 2 * end - 1;
  const CellMap::Image source = map.at(Part::face(face).project(place));
  const Matrix3d jacobian = map.at(place).jacobian;
  const Vector3d area = outwards * source.jacobian.determinant() * source.jacobian.inverse().row(axis);
  const double divergence = area.norm() / jacobian.determinant();
  return {target, source.point, area.normalized(), divergence * (place[axis] + end - 1) * jacobian.col(axis),
          divergence};
}

struct Links {
  std::vector<ValueLink> values;
  std::vector<FluxLink> fluxes;
};

Links find_links(const Problem& problem, const Mesh& mesh, const SpacePoints& points) {
  // Sorting along x spares each cell most of the points.
  std::vector<Index> rows(points.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto x = [&](Index row) { return points.coordinates(row, 0); };
  std::ranges::sort(rows, {}, x);

  Links links;
  const std::vector<Contacts> contacts = find_contacts(problem, mesh);
  for (std::size_t cell = 0; cell < contacts.size(); ++cell) {
    if (contacts[cell].values.empty() && contacts[cell].fluxes.empty())
      continue;
    const CellMap map(mesh.vertices(), mesh.cells()[cell]);
    const Eigen::Array3d lower = map.lower(), upper = map.upper();
    for (auto row = std::ranges::lower_bound(rows, lower[0], {}, x); row != rows.end() && x(*row) <= upper[0]; ++row) {
      Eigen::Array3d point = Eigen::Array3d::Zero();
      point.head(mesh.dimension()) = points.coordinates.row(*row);
      const auto place = (lower <= point && point <= upper).all() ? map.locate(point) : std::nullopt;
      if (!place)
        continue;
      for (const auto& [part, weight] : contacts[cell].values)
        links.values.push_back(value_link(map, *place, *row, part, weight));
      for (const unsigned face : contacts[cell].fluxes)
        links.fluxes.push_back(flux_link(map, *place, *row, face));
    }
  }
  return links;
}

/// Appends the sources of the value links, then those of the flux links.
SpaceRule with_sources(SpaceRule rule, const Links& links) {
  Index row = rule.size();
  rule.coordinates.conservativeResize(row + std::ssize(links.values) + std::ssize(links.fluxes), Eigen::NoChange);
  rule.weights.conservativeResizeLike(Array::Zero(rule.size()));
  for (const ValueLink& link : links.values)
    rule.coordinates.row(row++) = link.source.head(rule.dimension());
  for (const FluxLink& link : links.fluxes)
    rule.coordinates.row(row++) = link.source.head(rule.dimension());
  return rule;
}

class MeshLifting final : public Lifting {
public:
  MeshLifting(const Problem& problem, SpaceRule interior, Links links)
      : Lifting(with_sources(std::move(interior), links)), links_(std::move(links)),
        value_data_(problem.boundary_value, problem.dimension()),
        flux_data_(problem.boundary_flux, problem.dimension()) {}

  void match_values(Jets& jets, const Array& times) const override {
    const Index count = std::ssize(links_.values), first = rule().size() - count - std::ssize(links_.fluxes);
    const Jets data = value_data_.evaluate_grid({rule().coordinates.middleRows(first, count)}, times, JetOrder::mixed);
    for (Index k = 0; k < count * times.size(); ++k) {
      const ValueLink& link = links_.values[k % count];
      const Index offset = k / count * rule().size(), source = offset + first + k % count,
                  target = offset + link.target;
      const auto match = [&](Array Jets::*values, Table Jets::*gradient) {
        const double mismatch = (jets.*values)[source] - (data.*values)[k];
        (jets.*values)[target] -= link.blend * mismatch;
        if (gradient)
          subtract(jets.*gradient, target,
                   link.from_value * mismatch +
                       link.from_gradient * (vector_at(jets.*gradient, source) - vector_at(data.*gradient, k)));
      };
      match(&Jets::value, &Jets::gradient);
      match(&Jets::time, &Jets::gradient_time);
      match(&Jets::time_time, nullptr);
    }
  }

  void match_flux(fem::Flux& flux, const Array& times) const override {
    const Index count = std::ssize(links_.fluxes), first = rule().size() - count;
    const Jets data = flux_data_.evaluate_grid({rule().coordinates.bottomRows(count)}, times, JetOrder::velocity);
    for (Index k = 0; k < count * times.size(); ++k) {
      const FluxLink& link = links_.fluxes[k % count];
      const Index offset = k / count * rule().size(), source = offset + first + k % count,
                  target = offset + link.target;
      const double mismatch = link.normal.dot(vector_at(flux.value, source)) - data.value[k];
      subtract(flux.value, target, link.flux * mismatch);
      subtract(flux.time, target, link.flux * (link.normal.dot(vector_at(flux.time, source)) - data.time[k]));
      flux.divergence[target] -= link.divergence * mismatch;
    }
  }

private:
  static Vector3d vector_at(const Table& table, Index row) {
    return {table(row, 0), table(row, 1), table.cols() == 3 ? table(row, 2) : 0};
  }

  static void subtract(Table& table, Index row, const Vector3d& vector) {
    for (Index axis = 0; axis < table.cols(); ++axis)
      table(row, axis) -= vector[axis];
  }

  Links links_;
  FormulaField value_data_, flux_data_;
};

} // namespace

std::unique_ptr<Lifting> mesh_lifting(const Problem& problem, SpaceRule interior) {
  Links links = find_links(problem, dynamic_cast<const Mesh&>(*problem.domain), interior);
  return std::make_unique<MeshLifting>(problem, std::move(interior), std::move(links));
}

} // namespace wavecert::compare::energy
