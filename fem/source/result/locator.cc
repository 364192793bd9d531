#include "result/locator.h"

#include <wavecert/params/parallel.h>
#include <wavecert/params/ranks.h>

#include <algorithm>
#include <mutex>

namespace wavecert::fem {

Patch Locations::patch(std::span<const Index> rows) const {
  Patch result{cells[rows.front()], {}, {rows.begin(), rows.end()}};
  for (Index axis = 0; axis < unit.cols(); ++axis)
    result.points.axes.emplace_back(unit.col(axis)(result.rows));
  return result;
}

Locator::Locator(const Space& space) : space_(space) {
  if (!space.is_box()) {
    search_.emplace(space);
    return;
  }
  for (int cell = 0; cell < space.cell_count(); ++cell) {
    Index number = 0;
    for (unsigned axis = space.dimension(); axis-- > 0;)
      number = number * space.cells_per_axis[axis] + space.cell_position(cell, axis);
    lattice_.emplace_back(number, cell);
  }
  std::sort(lattice_.begin(), lattice_.end());
}

std::pair<Index, double> Locator::place(unsigned axis, double coordinate) const {
  const double scaled = (coordinate - space_.domain->lower()[axis]) / space_.cell_width(axis);
  const Index position = scaled > 0 ? static_cast<Index>(std::min(scaled, space_.cells_per_axis[axis] - 1.0)) : 0;
  return {position, scaled - position};
}

int Locator::cell_at(Index number) const {
  const auto found = std::lower_bound(lattice_.begin(), lattice_.end(), std::pair{number, 0});
  return found != lattice_.end() && found->first == number ? found->second : -1;
}

Locations Locator::locate_in_box(const Table& points) const {
  Locations result{std::vector<int>(points.rows()), Table(points.rows(), space_.dimension())};
  for_each_block(points.rows(), 8192, [&](Index begin, Index count) {
    for (Index row = begin; row < begin + count; ++row) {
      Index number = 0;
      for (unsigned axis = space_.dimension(); axis-- > 0;) {
        const auto [position, unit] = place(axis, points(row, axis));
        number = number * space_.cells_per_axis[axis] + position;
        result.unit(row, axis) = unit;
      }
      result.cells[row] = cell_at(number);
    }
  });
  return result;
}

Locations Locator::locate(const Table& points) const {
  if (!search_)
    return locate_in_box(points);
  const unsigned dimension = space_.dimension();
  Locations result{std::vector<int>(points.rows()), Table(points.rows(), dimension)};
  Array excess(points.rows());
  for_each_block(points.rows(), 256, [&](Index begin, Index count) {
    for (Index row = begin; row < begin + count; ++row) {
      const CellSearch::Match match = search_->find(points.row(row).head(dimension).transpose());
      result.cells[row] = match.cell;
      for (unsigned axis = 0; axis < dimension; ++axis)
        result.unit(row, axis) = match.unit[axis];
      excess[row] = match.excess;
    }
  });
  if (!space_.partition->is_distributed())
    return result;

  // A point goes to the first of the ranks that match it best.
  const auto least = [&](Array values) {
    space_.partition->minimise_over_ranks({values.data(), static_cast<std::size_t>(values.size())});
    return values;
  };
  const unsigned claim = space_.cell_count() > 0 ? ranks().index : ranks().count;
  const Array claims = (excess == least(excess)).select(Array::Constant(points.rows(), claim), ranks().count);
  const Array owners = least(claims);
  for (Index row = 0; row < points.rows(); ++row)
    if (owners[row] != ranks().index)
      result.cells[row] = -1;
  return result;
}

std::vector<Patch> Locator::tensor_patches(const std::vector<Array>& axes) const {
  const std::size_t most = std::array{1024, 48, 20}.at(axes.size() - 1);
  // Until the end, `cell` holds the lattice number.
  std::vector<Patch> patches{{0, {{}, true}, {0}}};
  Index cell_stride = 1, row_stride = 1;
  for (unsigned axis = 0; axis < axes.size(); ++axis) {
    std::map<Index, std::vector<Index>> by_position;
    Array unit(axes[axis].size());
    for (Index k = 0; k < unit.size(); ++k) {
      const auto [position, coordinate] = place(axis, axes[axis][k]);
      by_position[position].push_back(k);
      unit[k] = coordinate;
    }
    std::vector<Patch> extended;
    for (const auto& [position, all] : by_position)
      for (std::size_t parts = (all.size() + most - 1) / most, part = 0; part < parts; ++part) {
        const std::vector<Index> some(all.begin() + all.size() * part / parts,
                                      all.begin() + all.size() * (part + 1) / parts);
        for (const Patch& patch : patches) {
          Patch& longer = extended.emplace_back(Patch{patch.cell + cell_stride * position, patch.points, {}});
          longer.points.axes.emplace_back(unit(some));
          longer.rows.reserve(some.size() * patch.rows.size());
          for (const Index k : some)
            for (const Index row : patch.rows)
              longer.rows.push_back(row + row_stride * k);
        }
      }
    patches = std::move(extended);
    cell_stride *= space_.cells_per_axis[axis];
    row_stride *= unit.size();
  }
  for (Patch& patch : patches)
    patch.cell = cell_at(patch.cell);
  std::erase_if(patches, [](const Patch& patch) { return patch.cell < 0; });
  return patches;
}

std::vector<Patch> Locator::patches(const SpacePoints& points) const {
  if (!search_ && !points.axes.empty())
    return tensor_patches(points.axes);
  const Locations locations = locate(points.coordinates);
  std::vector<Patch> result;
  std::mutex mutex;
  for_each_group({locations.cells.begin(), locations.cells.end()}, patch_size, [&](std::span<const Index> rows) {
    Patch patch = locations.patch(rows);
    const std::scoped_lock lock(mutex);
    result.push_back(std::move(patch));
  });
  return result;
}

void for_each_group(const std::vector<Index>& keys, Index most,
                    const std::function<void(std::span<const Index>)>& visit) {
  std::vector<std::pair<Index, Index>> sorted;
  sorted.reserve(keys.size());
  for (std::size_t row = 0; row < keys.size(); ++row)
    if (keys[row] >= 0)
      sorted.emplace_back(keys[row], row);
  std::stable_sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Index> rows(sorted.size()), starts;
  for (Index k = 0; k < std::ssize(sorted); ++k) {
    rows[k] = sorted[k].second;
    if (k == 0 || sorted[k].first != sorted[k - 1].first || k - starts.back() == most)
      starts.push_back(k);
  }
  starts.push_back(rows.size());
  for_each_block(starts.size() - 1, 1, [&](Index group, Index) {
    visit(std::span(rows).subspan(starts[group], starts[group + 1] - starts[group]));
  });
}

} // namespace wavecert::fem
