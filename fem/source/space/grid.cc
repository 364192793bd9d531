#include "space/grid.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/mesh.h>
#include <wavecert/params/ranks.h>

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>

#include <bit>
#include <numbers>

namespace wavecert::fem {
namespace {

/// Half the side of the cube at the centre of the unit ball.
double core_size(unsigned dimension) {
  return dimension == 2 ? 0.45 : 0.36;
}

// A ball is meshed as the cube [−1, 1]^d, made of a core and a shell. This leaves the core, and blends the shell
// into the sphere at equal angles. It is analytic on each coarse cell, so the elements keep their full order.
void round_to_ball(const Ball& ball, Space& space) {
  const unsigned dimension = space.dimension();
  const double core = core_size(dimension);
  space.shapes =
      apply_factors(std::vector(dimension, space.shape_basis.values(space.basis.rule().points)), space.shapes);
  space.shape_basis = space.basis;
  Array point(dimension), direction(dimension);
  for (Index first = 0; first < space.shapes.cols(); first += dimension)
    for (Index node = 0; node < space.shapes.rows(); ++node) {
      point = space.shapes.row(node).segment(first, dimension).transpose();
      if (const double size = point.abs().maxCoeff(); size > core) {
        const double blend = (size - core) / (1 - core);
        direction = (point * (std::numbers::pi / 4 / size)).tan();
        point = point * ((1 - blend) * core / size) + direction * (blend / direction.matrix().norm());
      }
      space.shapes.row(node).segment(first, dimension) = (ball.center() + ball.radius() * point).transpose();
    }
}

template <int dim>
void fill_cube_with_shell(dealii::Triangulation<dim>& triangulation) {
  dealii::Triangulation<dim> ball;
  dealii::GridGenerator::hyper_ball(ball);
  auto [vertices, cells, faces] = dealii::GridTools::get_coarse_mesh_description(ball);
  for (dealii::Point<dim>& vertex : vertices) {
    const double size = vertex.norm() > 0.99 ? 1 : core_size(dim);
    for (unsigned axis = 0; axis < dim; ++axis)
      vertex[axis] = std::copysign(size, vertex[axis]);
  }
  for (dealii::CellData<dim>& cell : cells)
    cell.manifold_id = dealii::numbers::flat_manifold_id;
  triangulation.create_triangulation(vertices, cells, {});
}

template <int dim>
void fill_from_mesh(const Mesh& mesh, dealii::Triangulation<dim>& triangulation) {
  std::vector<dealii::Point<dim>> vertices(mesh.vertices().rows());
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex)
    for (unsigned axis = 0; axis < dim; ++axis)
      vertices[vertex][axis] = mesh.vertices()(vertex, axis);
  std::vector<dealii::CellData<dim>> cells(mesh.cells().size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    cells[cell].vertices = mesh.cells()[cell];
  try {
    if constexpr (dim > 1)
      dealii::GridTools::consistently_order_cells(cells);
    triangulation.create_triangulation(vertices, cells, {});
  } catch (const dealii::ExceptionBase&) {
    throw InputError("Problem/Mesh file: the edges of the cells cannot be oriented consistently, as deal.II needs. "
                     "Mesh the domain with triangles or tetrahedra, which always can.");
  }

  // Ordering turns the cells, so a face is known by its vertices.
  std::map<std::set<unsigned>, unsigned> ids;
  for (const Mesh::BoundaryFace& face : mesh.boundary_faces()) {
    std::set<unsigned> corners;
    for (unsigned corner = 0; corner < 1U << dim; ++corner)
      if ((corner >> face.face / 2 & 1) == face.face % 2)
        corners.insert(mesh.cells()[face.cell][corner]);
    ids[corners] = face.id;
  }
  for (const auto& cell : triangulation.active_cell_iterators())
    for (const unsigned face : cell->face_indices())
      if (cell->at_boundary(face)) {
        std::set<unsigned> corners;
        for (unsigned corner = 0; corner < 1U << (dim - 1); ++corner)
          corners.insert(cell->face(face)->vertex_index(corner));
        cell->face(face)->set_boundary_id(ids.at(corners));
      }
}

template <int dim>
void fill_triangulation(const Problem& problem, std::vector<unsigned> parts, dealii::Triangulation<dim>& result) {
  // Every rank holds the coarse mesh, so as many divisions as possible are left to refinement.
  int refinements = 32;
  for (const unsigned count : parts)
    refinements = std::min(refinements, std::countr_zero(count));
  if (problem.box()) {
    dealii::Point<dim> lower, upper;
    for (unsigned axis = 0; axis < dim; ++axis) {
      parts[axis] >>= refinements;
      upper[axis] = parts[axis];
    }
    dealii::GridGenerator::subdivided_hyper_rectangle(result, parts, lower, upper, true);
  } else if (const auto* mesh = dynamic_cast<const Mesh*>(problem.domain.get()))
    fill_from_mesh(*mesh, result);
  else if constexpr (dim > 1)
    fill_cube_with_shell(result);
  result.refine_global(refinements);
}

// A box is meshed with cubes, since deal.II's checks of the cells have tolerances that depend on the units.
void stretch_to_box(const std::vector<unsigned>& parts, Space& space) {
  space.cells_per_axis = parts;
  unsigned cells_per_unit = 1U << 31;
  for (const unsigned count : parts)
    cells_per_unit = std::min(cells_per_unit, 1U << std::countr_zero(count));
  for (Index column = 0; column < space.shapes.cols(); ++column) {
    const unsigned axis = column % space.dimension();
    const Array fraction = space.shapes.col(column) * cells_per_unit / parts[axis];
    space.shapes.col(column) = (1 - fraction) * space.domain->lower()[axis] + fraction * space.domain->upper()[axis];
  }
}

// deal.II would keep both copies of a periodic node and constrain one. Here they become one node.
void number_periodically(const Problem& problem, Space& space, bool is_distributed) {
  std::vector<LatticeAxis> axes;
  Index total = 1;
  for (unsigned axis = 0; axis < space.dimension(); ++axis) {
    const bool is_periodic = problem.periodic_directions.contains(axis);
    axes.push_back({0, Index{space.cells_per_axis[axis]} * space.basis.degree() + (is_periodic ? 0 : 1), is_periodic});
    total *= axes.back().count;
  }
  space.number_nodes(lattice_numbers(space, axes), total, is_distributed);
}

template <int dim>
Space make_space_in(const Problem& problem, const std::vector<unsigned>& parts, unsigned degree) {
  const bool is_distributed = dim > 1 && ranks().count > 1;
  std::unique_ptr<dealii::Triangulation<dim>> triangulation;
  if (is_distributed)
    triangulation = std::make_unique<dealii::parallel::distributed::Triangulation<dim>>(MPI_COMM_WORLD);
  else
    triangulation = std::make_unique<dealii::Triangulation<dim>>();
  fill_triangulation(problem, parts, *triangulation);

  const dealii::FE_Q<dim> element(degree);
  dealii::DoFHandler<dim> dofs(*triangulation);
  dofs.distribute_dofs(element);
  const std::vector<unsigned> tensor_order = element.get_poly_space_numbering_inverse();

  std::vector<double> corners;
  std::vector<int> face_ids;
  std::vector<Index> numbers;
  std::vector<dealii::types::global_dof_index> indices(tensor_order.size());
  for (const auto& cell : dofs.active_cell_iterators())
    if (cell->is_locally_owned()) {
      for (unsigned axis = 0; axis < dim; ++axis)
        for (const unsigned corner : cell->vertex_indices())
          corners.push_back(cell->vertex(corner)[axis]);
      for (const unsigned face : cell->face_indices())
        face_ids.push_back(cell->at_boundary(face) ? static_cast<int>(cell->face(face)->boundary_id()) : -1);
      cell->get_dof_indices(indices);
      for (const unsigned node : tensor_order)
        numbers.push_back(indices[node]);
    }

  const Index cells = face_ids.size() / (2 * dim);
  Space space;
  space.domain = problem.domain;
  space.basis = LineBasis(degree);
  space.shapes = Eigen::Map<Table>(corners.data(), 1 << dim, cells * dim);
  space.face_ids = Eigen::Map<IndexTable>(face_ids.data(), 2 * dim, cells);
  if (problem.box())
    stretch_to_box(parts, space);
  else if (problem.ball())
    round_to_ball(*problem.ball(), space);
  if (problem.periodic_directions.empty())
    space.number_nodes(numbers, dofs.n_dofs(), is_distributed);
  else
    number_periodically(problem, space, is_distributed);
  return space;
}

} // namespace

Index coarse_cell_count(const Domain& domain) {
  if (const auto* mesh = dynamic_cast<const Mesh*>(&domain))
    return mesh->cells().size();
  return dynamic_cast<const Ball*>(&domain) ? 2 * domain.dimension() + 1 : 1;
}

Space make_space(const Problem& problem, const std::vector<unsigned>& parts, unsigned degree) {
  constexpr std::array makers{make_space_in<1>, make_space_in<2>, make_space_in<3>};
  return makers.at(problem.dimension() - 1)(problem, parts, degree);
}

LineRule gauss_lobatto_rule(unsigned count) {
  const dealii::QGaussLobatto<1> rule(count);
  LineRule result{Array(count), Array(count)};
  for (unsigned node = 0; node < count; ++node) {
    result.points[node] = rule.point(node)[0];
    result.weights[node] = rule.weight(node);
  }
  return result;
}

} // namespace wavecert::fem
