#include "result/solution.h"

#include "result/nodal_flux.h"
#include "result/storage.h"

#include <wavecert/params/parallel.h>

#include <numeric>

namespace wavecert::fem {
namespace {

/// Fills jets from U, U_t and U_tt on some points. `store` takes a derivative of one of them, and which one it is.
template <class Store>
void fill_jets(Jets& jets, JetOrder order, CellPoints& points, const std::array<UnitFunction*, 3>& in_time,
               const Store& store) {
  store(in_time[0]->value(), 0, jets.value.data());
  store(in_time[1]->value(), 1, jets.time.data());
  if (order >= JetOrder::second)
    store(in_time[2]->value(), 2, jets.time_time.data());
  for (Index axis = 0; axis < jets.gradient.cols() && order >= JetOrder::first; ++axis) {
    store(points.derivative(*in_time[0], axis), 0, &jets.gradient(0, axis));
    if (order >= JetOrder::second)
      store(points.second_derivative(*in_time[0], axis), 0, &jets.space_space(0, axis));
    if (order >= JetOrder::mixed)
      store(points.derivative(*in_time[1], axis), 1, &jets.gradient_time(0, axis));
  }
}

unsigned time_derivatives(JetOrder order) {
  return order >= JetOrder::second ? 3 : 2;
}

/// Lets `fill` write this rank's points into the results, and then gives every rank all of them.
template <class Fill, class... Results>
void fill_together(const Partition& partition, const Fill& fill, Results&... results) {
  if (partition.is_distributed())
    (results.setZero(), ...);
  fill();
  (partition.add_over_ranks({results.data(), static_cast<std::size_t>(results.size())}), ...);
}

template <class Fill>
Jets make_jets(const Space& space, Index count, JetOrder order, const Fill& fill) {
  Jets jets(count, space.dimension(), order);
  fill_together(
      *space.partition, [&] { fill(jets); }, jets.value, jets.time, jets.gradient, jets.time_time, jets.space_space,
      jets.gradient_time);
  return jets;
}

/// Some consecutive times of a grid, with the weights of the stored columns at each.
class TimeBlock {
public:
  TimeBlock(const TimeBasis& basis, const Array& times, Index begin, Index count, unsigned derivatives)
      : begin_(begin), count_(count) {
    for (Index first = 0, last = 0; first < count; first = last) {
      const Index piece = basis.piece(times[begin + first]);
      while (last < count && basis.piece(times[begin + last]) == piece)
        ++last;
      Span& span = spans_.emplace_back(Span{first, basis.first_column(piece), {}});
      for (unsigned derivative = 0; derivative < derivatives; ++derivative)
        span.weights.emplace_back(
            basis.weights(piece, times.segment(begin + first, last - first), derivative).transpose());
    }
  }

  /// For each derivative in time, its values at the nodes of a cell, with a column for each time.
  std::vector<Table> at_nodes(const Space& space, const Table& history, Index cell) const {
    std::vector<Table> result(spans_.front().weights.size(), Table(space.cell_nodes.rows(), count_));
    for (const Span& span : spans_) {
      const Table stored = space.gather(history, cell, span.first_column, span.weights.front().cols());
      for (std::size_t derivative = 0; derivative < result.size(); ++derivative)
        contract(span.weights[derivative], stored.data(), &result[derivative](0, span.first), stored.rows(), 1);
    }
    return result;
  }

  /// Copies values on a patch into a column for the whole grid.
  void store(const Table& values, const Patch& patch, Index space_points, double* column) const {
    for (Index time = 0; time < count_; ++time)
      for (Index k = 0; k < values.rows(); ++k)
        column[(begin_ + time) * space_points + patch.rows[k]] = values(k, time);
  }

private:
  /// Times that lie in one piece.
  struct Span {
    Index first, first_column;
    std::vector<Table> weights;
  };
  Index begin_, count_;
  std::vector<Span> spans_;
};

void for_each_tile(const Trajectory& trajectory, const std::vector<Patch>& patches, const Array& times,
                   unsigned derivatives,
                   const std::function<void(const Patch&, CellPoints&, const TimeBlock&)>& visit) {
  if (patches.empty())
    return;
  // Small enough for the cache. Scattered points cost more to prepare, so they get more times.
  const Index size = std::max<Index>(patches.front().rows.size(), trajectory.space.cell_nodes.rows());
  const Index most = std::clamp<Index>(12000 / size, patches.front().points.is_tensor ? 3 : 32, 64);
  std::vector<TimeBlock> blocks;
  for (Index begin = 0; begin < times.size(); begin += most)
    blocks.emplace_back(trajectory.time, times, begin, std::min(most, times.size() - begin), derivatives);
  // A task keeps to one patch for as long as that leaves enough tasks.
  const Index count = blocks.size(), tiles = patches.size() * count;
  for_each_block(tiles, std::clamp<Index>(tiles / 32, 1, 16), [&](Index begin, Index length) {
    std::optional<CellPoints> points;
    for (Index tile = begin; tile < begin + length; ++tile) {
      const Patch& patch = patches[tile / count];
      if (!points || tile % count == 0)
        points.emplace(trajectory.space, patch.cell, patch.points);
      visit(patch, *points, blocks[tile % count]);
    }
  });
}

} // namespace

Solution::Solution(Problem problem, Trajectory trajectory, ReferenceSummary summary)
    : problem_(std::move(problem)), trajectory_(std::move(trajectory)), summary_(std::move(summary)),
      locator_(trajectory_.space) {}

// Points that share a cell and a piece of time share their coefficients.
Jets Solution::evaluate(const Points& points, JetOrder order) const {
  const Space& space = trajectory_.space;
  const TimeBasis& time = trajectory_.time;
  const Locations locations = locator_.locate(points);
  std::vector<Index> keys(points.rows());
  for (Index row = 0; row < points.rows(); ++row)
    keys[row] = locations.cells[row] * time.piece_count() + time.piece(points(row, dimension()));

  return make_jets(space, points.rows(), order, [&](Jets& jets) {
    for_each_group(keys, Locator::patch_size, [&](std::span<const Index> rows) {
      const Patch patch = locations.patch(rows);
      const Index piece = keys[rows.front()] % time.piece_count();
      std::array<Table, 3> weights;
      for (unsigned derivative = 0; derivative < time_derivatives(order); ++derivative)
        weights[derivative] = time.weights(piece, points.col(dimension())(patch.rows), derivative).transpose();
      CellPoints cell_points(space, patch.cell, patch.points);
      UnitFunction stored =
          cell_points.function(space.gather(trajectory_.values, patch.cell, time.first_column(piece), time.width()));
      fill_jets(jets, order, cell_points, {&stored, &stored, &stored},
                [&](const Table& values, unsigned derivative, double* column) {
                  const Array sums = (values * weights[derivative]).rowwise().sum();
                  for (std::size_t k = 0; k < rows.size(); ++k)
                    column[rows[k]] = sums[k];
                });
    });
  });
}

Jets Solution::evaluate_grid(const SpacePoints& space, const Array& times, JetOrder order) const {
  return make_jets(trajectory_.space, space.size() * times.size(), order, [&](Jets& jets) {
    for_each_tile(trajectory_, *patches(space), times, time_derivatives(order),
                  [&](const Patch& patch, CellPoints& points, const TimeBlock& block) {
                    std::vector<UnitFunction> in_time;
                    for (Table& nodal : block.at_nodes(trajectory_.space, trajectory_.values, patch.cell))
                      in_time.push_back(points.function(std::move(nodal)));
                    fill_jets(jets, order, points, {&in_time[0], &in_time[1], &in_time.back()},
                              [&](const Table& values, unsigned, double* column) {
                                block.store(values, patch, space.size(), column);
                              });
                  });
  });
}

Flux Solution::flux(const SpacePoints& space, const Array& times) const {
  std::call_once(flux_is_known_, [&] { flux_ = nodal_flux(problem_, trajectory_); });
  const Index count = space.size() * times.size();
  Flux flux{Table(count, dimension()), Table(count, dimension()), Array(count)};
  const auto visit = [&](const Patch& patch, CellPoints& points, const TimeBlock& block) {
    Table divergence;
    for (unsigned axis = 0; axis < dimension(); ++axis) {
      std::vector<Table> nodal = block.at_nodes(trajectory_.space, flux_[axis], patch.cell);
      UnitFunction component = points.function(std::move(nodal[0]));
      block.store(component.value(), patch, space.size(), &flux.value(0, axis));
      block.store(points.function(std::move(nodal[1])).value(), patch, space.size(), &flux.time(0, axis));
      if (axis == 0)
        divergence = points.derivative(component, axis);
      else
        divergence += points.derivative(component, axis);
    }
    block.store(divergence, patch, space.size(), flux.divergence.data());
  };
  fill_together(
      *trajectory_.space.partition, [&] { for_each_tile(trajectory_, *patches(space), times, 2, visit); }, flux.value,
      flux.time, flux.divergence);
  return flux;
}

std::shared_ptr<const std::vector<Patch>> Solution::patches(const SpacePoints& space) const {
  if (trajectory_.space.is_box())
    return std::make_shared<const std::vector<Patch>>(locator_.patches(space));
  if (const std::scoped_lock lock(mutex_);
      last_patches_ && last_points_.rows() == space.size() && (last_points_ == space.coordinates).all())
    return last_patches_;
  auto found = std::make_shared<const std::vector<Patch>>(locator_.patches(space));
  remember(space, found);
  return found;
}

void Solution::remember(const SpacePoints& space, std::shared_ptr<const std::vector<Patch>> found) const {
  const std::scoped_lock lock(mutex_);
  last_points_ = space.coordinates;
  last_patches_ = std::move(found);
}

SpaceRule Solution::cell_rule(unsigned points) const {
  const Space& space = trajectory_.space;
  if (space.is_box()) {
    std::vector<LineRule> axes;
    for (unsigned axis = 0; axis < dimension(); ++axis)
      axes.push_back(composite_gauss_rule(
          Array::LinSpaced(space.cells_per_axis[axis] + 1, space.domain->lower()[axis], space.domain->upper()[axis]),
          points));
    return tensor_rule(axes);
  }
  const LineRule line = line_rule(Quadrature::gauss, points, 0, 1);
  const Interpolation interpolation(space.shape_basis, unit_tensor_points(line, dimension()));
  const Array unit_weights = unit_tensor_weights(line, dimension());
  const Index size = unit_weights.size();
  Table local(size * space.cell_count(), dimension() + 1);
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    CellMap map(space, cell, interpolation);
    local.middleRows(cell * size, size) << map.position().value(), unit_weights * map.determinant().abs();
  }
  SpaceRule rule;
  rule.weights = space.partition->concatenate(local.col(dimension()));
  rule.coordinates.resize(rule.weights.size(), dimension());
  for (unsigned axis = 0; axis < dimension(); ++axis)
    rule.coordinates.col(axis) = space.partition->concatenate(local.col(axis));

  // The caller will evaluate on this rule, whose points are known to be a tensor product in each cell.
  if (!space.partition->is_distributed()) {
    auto known = std::make_shared<std::vector<Patch>>();
    for (Index cell = 0; cell < space.cell_count(); ++cell) {
      Patch& patch = known->emplace_back(Patch{cell, unit_tensor_points(line, dimension()), std::vector<Index>(size)});
      std::iota(patch.rows.begin(), patch.rows.end(), cell * size);
    }
    remember(rule, std::move(known));
  }
  return rule;
}

void Solution::save(const std::filesystem::path& file) const {
  save_reference(file, problem_, trajectory_, summary_);
}

} // namespace wavecert::fem
