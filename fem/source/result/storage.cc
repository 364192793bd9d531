#include "result/storage.h"

#include "result/hdf5_file.h"
#include "result/solution.h"

#include <wavecert/params/files.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

#include <algorithm>

namespace wavecert::fem {
namespace {

constexpr int format_version = 1;
constexpr const char* format_name = "wavecert reference";

/// Calls `visit(name, member)` for each number of the summary.
template <class Summary, class Visit>
void for_each_number(Summary& summary, const Visit& visit) {
  visit("error_estimate", summary.error_estimate);
  visit("space_error_estimate", summary.space_error_estimate);
  visit("time_error_estimate", summary.time_error_estimate);
  visit("solution_norm", summary.solution_norm);
  visit("tolerance", summary.tolerance);
  visit("degree", summary.degree);
  visit("cells", summary.cells);
  visit("unknowns", summary.unknowns);
  visit("time_steps", summary.time_steps);
  visit("extrapolation_levels", summary.extrapolation_levels);
}

/// Columns of Trajectory::values to move at once: a megabyte or so.
Index columns_per_transfer(const ReferenceSummary& summary) {
  return 1 + 131072 / summary.unknowns;
}

void write_header(Hdf5File& file, const Problem& problem, const Trajectory& trajectory,
                  const ReferenceSummary& summary) {
  const auto write_number = [&](const char* name, auto value) {
    file.write_attribute(name, Array::Constant(1, value), std::is_integral_v<decltype(value)>);
  };
  file.write_attribute("content", format_name);
  write_number("format", format_version);
  file.write_attribute("problem", problem_identity(problem));
  for_each_number(summary, write_number);
  file.write_attribute("shortfall", summary.shortfall);
  Array cells(summary.cells_per_axis.size());
  std::copy(summary.cells_per_axis.begin(), summary.cells_per_axis.end(), cells.data());
  file.write_attribute("cells_per_axis", cells, true);
  write_number("shape_degree", trajectory.space.shape_basis.degree());
  write_number("time_stencil", trajectory.time.stencil);
  const Array& times = trajectory.time.breaks;
  file.create_dataset("times", times.size(), 1, false);
  file.write("times", {0, times.size()}, {0, 1}, times.data());
}

/// `file` is null on all ranks but the first.
void write_tables(Hdf5File* file, const Trajectory& trajectory, const ReferenceSummary& summary) {
  const Space& space = trajectory.space;
  const Partition& partition = *space.partition;
  const auto write_by_cell = [&](const char* name, const Table& table, Index width, bool is_integer) {
    if (file)
      file->create_dataset(name, summary.cells, width, is_integer);
    Index written = 0;
    partition.send_to_first(table.reshaped(), [&](const Array& part) {
      file->write(name, {written, part.size() / width}, {0, width}, part.data());
      written += part.size() / width;
    });
  };
  write_by_cell("cell_shapes", space.shapes, space.shapes.rows() * space.dimension(), false);
  write_by_cell("cell_faces", space.face_ids.cast<double>(), space.face_ids.rows(), true);
  write_by_cell("cell_nodes",
                space.cell_nodes.unaryExpr([&](int node) -> double { return partition.global_number(node); }),
                space.cell_nodes.rows(), true);

  const Index columns = trajectory.values.cols(), most = columns_per_transfer(summary);
  if (file)
    file->create_dataset("values", columns, summary.unknowns, false);
  for (Index first = 0; first < columns; first += most) {
    const Index count = std::min(most, columns - first);
    Table home(partition.is_distributed() ? home_range(summary.unknowns).count : partition.size(), count);
    for (Index k = 0; k < count; ++k)
      home.col(k) = partition.to_home(trajectory.values.col(first + k));
    Index written = 0;
    partition.send_to_first(home.reshaped(), [&](const Array& part) {
      file->write("values", {first, count}, {written, part.size() / count}, part.data());
      written += part.size() / count;
    });
  }
}

class Reader {
public:
  Reader(const std::filesystem::path& path, const Problem& problem)
      : path_(path), problem_(problem), file_(path, Hdf5File::Mode::read),
        is_distributed_(ranks().count > 1 && problem.dimension() > 1) {}

  std::shared_ptr<const Reference> read() {
    std::vector<Index> numbers;
    throw_together([&] {
      read_header();
      numbers = read_cells();
    });
    trajectory_.space.number_nodes(numbers, summary_.unknowns, is_distributed_);
    read_values();
    throw_together([&] { require(true); });
    return std::make_shared<Solution>(problem_, std::move(trajectory_), summary_);
  }

private:
  void require(bool condition) const {
    if (!condition || !file_.good())
      throw InputError(fmt::format("{}: the file is truncated, damaged or no reference of wavecert. Make it again with "
                                   "`wavecert solve`.",
                                   path_.string()));
  }

  double number(const char* name, double least, double most) {
    const Array values = file_.read_attribute(name);
    require(values.size() == 1 && values[0] >= least && values[0] <= most);
    return values[0];
  }

  IndexRange own_part(Index size) const { return is_distributed_ ? home_range(size) : IndexRange{0, size}; }

  void read_header() {
    if (std::error_code error; !std::filesystem::is_regular_file(path_, error))
      throw InputError(fmt::format("{}: there is no such file. Check the path.", path_.string()));
    require(file_.read_text("content") == format_name);
    check_format_version(path_, static_cast<long long>(number("format", -1e9, 1e9)), format_version);
    const std::string identity = file_.read_text("problem");
    require(true);
    if (const auto difference = identity_difference(problem_, identity))
      throw InputError(fmt::format("{}: the reference belongs to another problem: {}. Make a new one with `wavecert "
                                   "solve`.",
                                   path_.string(), *difference));
    for_each_number(summary_, [&]<class Number>(const char* name, Number& value) {
      value = static_cast<Number>(std::is_integral_v<Number> ? number(name, 1, 4e9)
                                                             : number(name, 0, std::numeric_limits<double>::max()));
    });
    summary_.shortfall = file_.read_text("shortfall");
    const Array cells = file_.read_attribute("cells_per_axis");
    require(summary_.degree <= max_degree && cells.size() == (problem_.box() ? problem_.dimension() : 0) &&
            (cells >= 1).all() && (cells.size() == 0 || cells.prod() == summary_.cells));
    summary_.cells_per_axis.assign(cells.begin(), cells.end());

    TimeBasis& time = trajectory_.time;
    const Index count = file_.dataset_size("times").first;
    time.stencil = static_cast<Index>(number("time_stencil", 2, std::min<Index>(count, 16)));
    time.breaks = file_.read("times", {0, count}, {0, 1}).transpose();
    require((time.breaks.tail(count - 1) > time.breaks.head(count - 1)).all() &&
            file_.dataset_size("values") == std::pair<Index, Index>(2 * count, summary_.unknowns));
  }

  /// Returns the global numbers of the nodes of this rank's cells.
  std::vector<Index> read_cells() {
    const unsigned dimension = problem_.dimension();
    const IndexRange cells = own_part(summary_.cells);
    const auto read_by_cell = [&](const char* name, Index width) {
      require(file_.dataset_size(name) == std::pair<Index, Index>(summary_.cells, width));
      return file_.read(name, cells, {0, width});
    };
    Space& space = trajectory_.space;
    space.domain = problem_.domain;
    space.cells_per_axis = summary_.cells_per_axis;
    space.basis = LineBasis(summary_.degree);
    space.shape_basis = LineBasis(static_cast<unsigned>(number("shape_degree", 1, max_degree)));
    const Index shape_nodes = integer_power(space.shape_basis.size(), dimension);
    space.shapes = read_by_cell("cell_shapes", shape_nodes * dimension).reshaped(shape_nodes, cells.count * dimension);
    space.face_ids = read_by_cell("cell_faces", 2 * dimension).cast<int>();
    const Table numbers = read_by_cell("cell_nodes", integer_power(space.basis.size(), dimension));
    require((numbers >= 0 && numbers < summary_.unknowns).all());
    return {numbers.data(), numbers.data() + numbers.size()};
  }

  void read_values() {
    const Partition& partition = *trajectory_.space.partition;
    const Index columns = 2 * trajectory_.time.breaks.size(), most = columns_per_transfer(summary_);
    trajectory_.values.resize(partition.size(), columns);
    for (Index first = 0; first < columns; first += most) {
      const Table home = file_.read("values", {first, std::min(most, columns - first)}, own_part(summary_.unknowns));
      for (Index k = 0; k < home.cols(); ++k)
        trajectory_.values.col(first + k) = partition.from_home(home.col(k));
    }
  }

  const std::filesystem::path& path_;
  const Problem& problem_;
  Hdf5File file_;
  bool is_distributed_;
  ReferenceSummary summary_;
  Trajectory trajectory_;
};

} // namespace

// Nothing may throw on rank 0 before it has received all parts, or the other ranks would wait for ever.
void save_reference(const std::filesystem::path& path, const Problem& problem, const Trajectory& trajectory,
                    const ReferenceSummary& summary) {
  throw_together([&] {
    if (ranks().index == 0)
      write_atomically(path, [&](const std::filesystem::path& temporary) {
        Hdf5File file(temporary, Hdf5File::Mode::create);
        write_header(file, problem, trajectory, summary);
        write_tables(&file, trajectory, summary);
        file.close();
        if (!file.good())
          throw ComputationError(
              fmt::format("{}: cannot write the file. Check the free space and the permissions.", path.string()));
      });
    else if (trajectory.space.partition->is_distributed())
      write_tables(nullptr, trajectory, summary);
  });
}

std::shared_ptr<const Reference> load_reference(const std::filesystem::path& file, const Problem& problem) {
  return Reader(file, problem).read();
}

} // namespace wavecert::fem
