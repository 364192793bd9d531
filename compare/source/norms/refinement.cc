#include "norms/refinement.h"

#include "norms/neurons.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/regularity.h>

#include <fmt/format.h>

#include <utility>

namespace wavecert::compare::norms {
namespace {

constexpr double least_points = 2e4, most_points = 6e7, most_space_points = 4e6;

// Gauss points for each axis: four for each half wave, and a few more.
Array resolving_counts(const Problem& problem) {
  const unsigned dimension = problem.dimension();
  const Array lengths = data_length_scales(problem);
  Array half_waves = (Array(dimension + 1) << problem.domain->sides(), problem.end_time).finished() / lengths;
  const SpaceRule samples = problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(dimension, 5));
  const double speed = problem.wave_speed.evaluate(space_time_points(samples, Array::Zero(1))).maxCoeff();
  // What oscillates in time makes waves in space, and the reverse.
  const double shortest = std::min(lengths.head(dimension).minCoeff(), speed * lengths[dimension]);
  if (lengths[dimension] < problem.end_time)
    half_waves.head(dimension) = half_waves.head(dimension).max(problem.domain->sides() / shortest / 2);
  half_waves[dimension] = std::max(half_waves[dimension], speed * problem.end_time / shortest / 2);
  return 4 * half_waves + 2;
}

// The factor by which the counts may grow before the grid is too large.
double headroom(const Array& counts) {
  const Index dimension = counts.size() - 1;
  return std::min(std::pow(most_points / counts.prod(), 1.0 / counts.size()),
                  std::pow(most_space_points / counts.head(dimension).prod(), 1.0 / dimension));
}

} // namespace

Grid::Grid(const Problem& problem, const std::vector<Index>& points_per_axis, Quadrature rule)
    : family(rule), counts(points_per_axis),
      space(problem.domain->interior_rule(family, {counts.begin(), counts.end() - 1})),
      time(line_rule(family, counts.back(), 0, problem.end_time)) {}

void for_each_time_batch(Index space_size, const Array& all_times,
                         const std::function<void(Index, const Array&)>& visit) {
  const Index batch = std::max<Index>(1, 65536 / space_size);
  for (Index first = 0; first < all_times.size(); first += batch)
    visit(first, all_times.segment(first, std::min(batch, all_times.size() - first)));
}

Array space_integrals(const Array& weights, const Array& values) {
  return (values.reshaped(weights.size(), values.size() / weights.size()).colwise() * weights).colwise().sum();
}

void require_finite(const Array& values, const SpacePoints& space, const Array& times, const char* subject) {
  const auto bad = std::find_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); });
  if (bad != values.end())
    throw ComputationError(fmt::format("{} is not finite at {}. Look for huge weights, or a formula that is undefined "
                                       "for the network's values.",
                                       subject, point_text(space_time_points(space, times).row(bad - values.begin()))));
}

Settling refine_until_settled(const Problem& problem, const Field& approximation, double tolerance,
                              const Monitor& monitor, const std::function<Measurement(const Grid&)>& measure,
                              const std::vector<Index>& least_counts) {
  const double growth = problem.dimension() <= 2 ? 1.5 : 1.25;
  Array counts = resolving_counts(problem).max(2 * points_for_neurons(problem, approximation));
  for (std::size_t axis = 0; axis < least_counts.size(); ++axis)
    counts[axis] = std::max(counts[axis], (least_counts[axis] - 0.5) / growth);
  counts *= std::max(1.0, std::pow(least_points / counts.prod(), 1.0 / counts.size()));
  // Somewhat fewer points than that still see every feature; far fewer do not.
  const double shrinkage = std::min(1.0, headroom(counts) / growth / 1.001);
  const bool is_resolved = shrinkage > 0.4;
  counts = (counts * shrinkage).max(1);

  Settling settling{{}, 1, false};
  Array previous;
  for (Index space_size = 0; !settling.settled && (previous.size() == 0 || headroom(counts) >= 1); counts *= growth) {
    monitor.throw_if_interrupted();
    const Eigen::ArrayX<Index> whole = counts.ceil().cast<Index>();
    const Grid grid(problem, {whole.begin(), whole.end()});
    // A mesh gives the same rule for a range of counts.
    if (std::exchange(space_size, grid.space.size()) == grid.space.size())
      continue;
    monitor.report(fmt::format("comparing on {} points", fmt::join(grid.counts, " x ")));
    const Measurement current = measure(grid);
    settling.points_per_axis = grid.counts;
    if (previous.size() > 0) {
      const Array excess = (current.norms - previous).abs() - current.noise;
      settling.change = (excess > 0).select(excess / current.norms.max(previous), 0).maxCoeff();
      settling.settled = settling.change <= tolerance;
    }
    previous = current.norms;
  }
  settling.settled &= is_resolved;
  return settling;
}

} // namespace wavecert::compare::norms
