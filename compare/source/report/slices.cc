#include "report/slices.h"

#include <fmt/format.h>

namespace wavecert::compare::report {
namespace {

MapAxis map_axis(const Domain& domain, unsigned axis) {
  return {axis_name(axis, domain.dimension()), domain.lower()[axis], domain.upper()[axis]};
}

/// One column for each time; NaN at the points outside the domain.
Table values_inside(const Problem& problem, const Field& field, const SpacePoints& grid, const Array& times) {
  if (problem.box())
    return field.evaluate_grid(grid, times, JetOrder::velocity).value.reshaped(grid.size(), times.size());

  std::vector<Index> inside;
  for (Index point = 0; point < grid.size(); ++point)
    if (problem.domain->contains(grid.coordinates.row(point).transpose()))
      inside.push_back(point);
  Table values = Table::Constant(grid.size(), times.size(), NAN);
  if (!inside.empty()) {
    const SpacePoints points{grid.coordinates(inside, Eigen::all)};
    values(inside, Eigen::all) =
        field.evaluate_grid(points, times, JetOrder::velocity).value.reshaped(points.size(), times.size());
  }
  return values;
}

Map space_time_map(const Problem& problem, const Field& field) {
  Map map{"", {"t", 0, problem.end_time}, map_axis(*problem.domain, 0), {}};
  map.values = values_inside(problem, field, tensor_points({map.up.centres(128)}), map.across.centres(256)).transpose();
  return map;
}

} // namespace

Slice representative_slice(const Problem& problem, const Field& field, Index count) {
  const Domain& domain = *problem.domain;
  Slice slice{(domain.lower() + domain.upper()) / 2, Array::LinSpaced(count, 0, problem.end_time)};
  if (domain.dimension() <= 2)
    return slice;

  // An odd count, so that the centre is among the candidates.
  std::vector<Array> axes;
  for (unsigned axis = 0; axis < domain.dimension(); ++axis)
    axes.push_back(map_axis(domain, axis).centres(domain.dimension() == 3 ? 11 : 5));
  const SpacePoints grid = tensor_points(axes);
  const Table values = values_inside(problem, field, grid, slice.times);
  const Array sizes = values.isFinite().select(values.abs(), -1).rowwise().maxCoeff();
  Index largest = 0;
  sizes.maxCoeff(&largest);
  slice.through = grid.coordinates.row(largest).transpose();
  return slice;
}

std::string slice_position(const Slice& slice) {
  const auto dimension = static_cast<unsigned>(slice.through.size());
  std::vector<std::string> fixed;
  for (unsigned axis = 0; axis < dimension; ++axis)
    if (axis != slice.across && axis != slice.up)
      fixed.push_back(fmt::format("{} = {:.4g}", axis_name(axis, dimension),
                                  std::abs(slice.through[axis]) < 1e-14 ? 0 : slice.through[axis]));
  return fixed.empty() ? "" : fmt::format(" The maps show the slice {}.", fmt::join(fixed, ", "));
}

std::vector<Map> sample_maps(const Problem& problem, const Field& field, const Slice& slice) {
  if (problem.dimension() == 1)
    return {space_time_map(problem, field)};

  const Index pixels = problem.box() ? 80 : 128; // an outline needs more than a smooth function does
  const MapAxis across = map_axis(*problem.domain, slice.across), up = map_axis(*problem.domain, slice.up);
  std::vector<Array> axes;
  for (const double coordinate : slice.through)
    axes.emplace_back(Array::Constant(1, coordinate));
  axes[slice.across] = across.centres(pixels);
  axes[slice.up] = up.centres(pixels);
  const Table values = values_inside(problem, field, tensor_points(axes), slice.times);

  std::vector<Map> maps;
  for (Index time = 0; time < slice.times.size(); ++time)
    maps.push_back(
        {fmt::format("t = {:.3g}", slice.times[time]), across, up, values.col(time).reshaped(pixels, pixels)});
  return maps;
}

std::vector<Map> difference(std::vector<Map> maps, const std::vector<Map>& subtracted) {
  for (std::size_t index = 0; index < maps.size(); ++index)
    maps[index].values -= subtracted[index].values;
  return maps;
}

std::string axis_name(unsigned axis, unsigned dimension) {
  return dimension <= 3 ? std::string(1, "xyz"[axis]) : fmt::format("x{}", axis + 1);
}

} // namespace wavecert::compare::report
