#include "report/encoding.h"
#include "report/result_figures.h"

#include <wavecert/compare/report.h>
#include <wavecert/params/files.h>
#include <wavecert/params/mesh.h>
#include <wavecert/params/ranks.h>

#include <fmt/format.h>

#include <array>
#include <bit>

namespace wavecert::compare {
namespace report {
namespace {

constexpr Index frame_count = 21;

/// Lines, quadrilaterals or hexahedra that fill the domain. Above three dimensions they fill its central slice.
struct Grid {
  unsigned dimension = 0;
  SpacePoints points;
  std::vector<std::int32_t> connectivity;
};

/// The points of the unit cube cut into divisions^dimension cells; the first axis runs fastest.
Table unit_lattice(unsigned dimension, Index divisions) {
  return tensor_points(std::vector<Array>(dimension, Array::LinSpaced(divisions + 1, 0, 1))).coordinates;
}

/// Adds the cells of a unit_lattice whose first point has the number `first`.
void connect_lattice(Grid& grid, Index divisions, Index first) {
  const Index row = divisions + 1, layer = row * row;
  const std::array<Index, 8> corners{0, 1, row + 1, row, layer, layer + 1, layer + row + 1, layer + row}; // VTK's order
  for (Index k = 0; k < (grid.dimension > 2 ? divisions : 1); ++k)
    for (Index j = 0; j < (grid.dimension > 1 ? divisions : 1); ++j)
      for (Index i = 0; i < divisions; ++i)
        for (unsigned corner = 0; corner < 1U << grid.dimension; ++corner)
          grid.connectivity.push_back(static_cast<std::int32_t>(first + i + j * row + k * layer + corners[corner]));
}

void fill_mesh(Grid& grid, const Mesh& mesh, Index divisions) {
  const auto cells = static_cast<Index>(mesh.cells().size());
  const double cells_across = std::pow(static_cast<double>(cells), 1.0 / grid.dimension);
  divisions = static_cast<Index>(std::ceil(static_cast<double>(divisions) / cells_across));
  const Table lattice = unit_lattice(grid.dimension, divisions);
  Table shapes = Table::Ones(lattice.rows(), 1 << grid.dimension);
  for (Index corner = 0; corner < shapes.cols(); ++corner)
    for (unsigned axis = 0; axis < grid.dimension; ++axis)
      shapes.col(corner) *= (corner >> axis & 1) != 0 ? Array(lattice.col(axis)) : Array(1 - lattice.col(axis));

  grid.points.coordinates.setZero(cells * lattice.rows(), grid.dimension);
  for (Index cell = 0; cell < cells; ++cell) {
    for (Index corner = 0; corner < shapes.cols(); ++corner)
      for (unsigned axis = 0; axis < grid.dimension; ++axis)
        grid.points.coordinates.col(axis).segment(cell * lattice.rows(), lattice.rows()) +=
            shapes.col(corner) * mesh.vertices()(mesh.cells()[cell][corner], axis);
    connect_lattice(grid, divisions, cell * lattice.rows());
  }
}

/// The cube [−1,1]^d, mapped onto the unit ball without folding a cell.
void fill_ball(Grid& grid, const Ball& ball, Index divisions) {
  const Table cube = 2 * unit_lattice(grid.dimension, divisions) - 1;
  grid.points.coordinates.resize(cube.rows(), grid.dimension);
  for (unsigned axis = 0; axis < grid.dimension; ++axis) {
    const Array a = cube.col((axis + 1) % grid.dimension).square();
    const Array b = grid.dimension == 3 ? Array(cube.col((axis + 2) % 3).square()) : Array(Array::Zero(cube.rows()));
    grid.points.coordinates.col(axis) =
        ball.center()[axis] + ball.radius() * cube.col(axis) * (1 - a / 2 - b / 2 + a * b / 3).sqrt();
  }
  connect_lattice(grid, divisions, 0);
}

void fill_box(Grid& grid, const Domain& box, Index divisions) {
  std::vector<Array> axes;
  for (unsigned axis = 0; axis < box.dimension(); ++axis) {
    const double lower = box.lower()[axis], upper = box.upper()[axis];
    axes.push_back(axis < 3 ? Array(Array::LinSpaced(divisions + 1, lower, upper))
                            : Array(Array::Constant(1, (lower + upper) / 2)));
  }
  grid.points = tensor_points(axes);
  connect_lattice(grid, divisions, 0);
}

Grid make_grid(const Problem& problem) {
  Grid grid{std::min(problem.dimension(), 3U), {}, {}};
  const Index divisions = std::array{512, 96, 24}[grid.dimension - 1];
  if (const auto* mesh = dynamic_cast<const Mesh*>(problem.domain.get()))
    fill_mesh(grid, *mesh, divisions);
  else if (problem.ball())
    fill_ball(grid, *problem.ball(), divisions);
  else
    fill_box(grid, *problem.domain, divisions);
  return grid;
}

/// An inline binary array: its size in bytes, then its bytes.
template <class Values>
std::string data_array(const std::string& attributes, const Values& values) {
  const std::uint64_t size = values.size() * sizeof(*values.data());
  std::string bytes(reinterpret_cast<const char*>(&size), sizeof size);
  bytes.append(reinterpret_cast<const char*>(values.data()), size);
  return fmt::format("<DataArray {} format=\"binary\">{}</DataArray>\n", attributes, base64(bytes));
}

std::string geometry(const Grid& grid) {
  Table points = Table::Zero(3, grid.points.size());
  points.topRows(grid.dimension) = grid.points.coordinates.leftCols(grid.dimension).transpose();
  std::vector<std::int32_t> offsets(grid.connectivity.size() >> grid.dimension);
  for (std::size_t cell = 0; cell < offsets.size(); ++cell)
    offsets[cell] = static_cast<std::int32_t>((cell + 1) << grid.dimension);
  constexpr std::array<std::uint8_t, 3> line_quad_hexahedron{3, 9, 12};
  const std::vector<std::uint8_t> types(offsets.size(), line_quad_hexahedron[grid.dimension - 1]);
  return fmt::format(
      "<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>\n{}</Points>\n<Cells>\n{}{}{}</Cells>\n",
      grid.points.size(), offsets.size(), data_array(R"(type="Float64" NumberOfComponents="3")", points),
      data_array(R"(type="Int32" Name="connectivity")", grid.connectivity),
      data_array(R"(type="Int32" Name="offsets")", offsets), data_array(R"(type="UInt8" Name="types")", types));
}

std::string vtk_file(const std::string& type, const std::string& content) {
  return fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"1.0\" byte_order=\"{1}\" "
                     "header_type=\"UInt64\">\n<{0}>\n{2}</{0}>\n</VTKFile>\n",
                     type, std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", content);
}

std::string point_data(const Results& results, const Grid& grid, double time) {
  std::string arrays;
  const auto add = [&](const char* name, const Array& values) {
    arrays += data_array(fmt::format(R"(type="Float64" Name="{}")", name), values);
    return values;
  };
  const auto values = [&](const Field& field) {
    return field.evaluate_grid(grid.points, Array::Constant(1, time), JetOrder::velocity).value;
  };
  const Field* solution = shown_solution(results);
  const Array expected = solution ? add("reference", values(*solution)) : Array();
  const Array found = results.network ? add("network", values(*results.network)) : Array();
  if (solution && results.network)
    add("difference", found - expected);
  return "<PointData>\n" + arrays + "</PointData>\n";
}

} // namespace
} // namespace report

void write_vtu(const Results& results, const std::filesystem::path& folder) {
  const bool writes = ranks().index == 0;
  const report::Grid grid = report::make_grid(results.problem);
  // All frames are evaluated before any is written: a failed write must not leave the other ranks waiting.
  const Array times = Array::LinSpaced(report::frame_count, 0, results.problem.end_time);
  std::vector<std::string> frames;
  for (const double time : times) {
    std::string data = report::point_data(results, grid, time);
    if (writes)
      frames.push_back(std::move(data));
  }
  if (!writes)
    return;

  std::filesystem::create_directories(folder / "vtu");
  const std::string geometry = report::geometry(grid);
  std::string collection;
  for (Index frame = 0; frame < times.size(); ++frame) {
    const std::string file = fmt::format("vtu/solution_{:02}.vtu", frame);
    write_file(folder / file, report::vtk_file("UnstructuredGrid", geometry + frames[frame] + "</Piece>\n"));
    collection += fmt::format("<DataSet timestep=\"{:.15g}\" file=\"{}\"/>\n", times[frame], file);
  }
  write_file(folder / "solution.pvd", report::vtk_file("Collection", collection));
}

} // namespace wavecert::compare
