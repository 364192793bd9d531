#include "norms/layers.h"
#include "norms/refinement.h"

#include <wavecert/pinn/network.h>

#include <numeric>

namespace wavecert::compare {
namespace norms {
namespace {

void raise_suprema(Suprema& suprema, const Array& value, const Array& time, const Table& gradient) {
  suprema.value = std::max(suprema.value, value.abs().maxCoeff());
  suprema.time = std::max(suprema.time, time.abs().maxCoeff());
  if (gradient.size() > 0)
    suprema.gradient = std::max(suprema.gradient, std::sqrt(gradient.square().rowwise().sum().maxCoeff()));
}

class ErrorMeter {
public:
  ErrorMeter(const Problem& problem, const Field& approximation, const Field& solution)
      : problem_(problem), approximation_(approximation), solution_(solution) {}

  void integrate(const Grid& grid) {
    Table squares(grid.time.points.size(), 4); // of e, e_t, u and u_t at each time
    for_each_time_batch(grid.space.size(), grid.time.points, [&](Index first, const Array& times) {
      const auto [error, solution] = sample(grid.space, times, JetOrder::velocity);
      Index column = 0;
      for (const Array* values : {&error.value, &error.time, &solution.value, &solution.time})
        squares.col(column++).segment(first, times.size()) = space_integrals(grid.space.weights, values->square());
    });
    const Array total = (squares.colwise() * grid.time.weights).colwise().sum();
    result.l2 = std::sqrt(total[0]);
    result.h1_l2 = std::sqrt(total[0] + total[1]);
    result.solution_l2 = std::sqrt(total[2]);
    result.solution_h1_l2 = std::sqrt(total[2] + total[3]);

    const Array at_time = squares.col(0) + squares.col(1), parts = at_time * grid.time.weights;
    Array sums(parts.size());
    std::partial_sum(parts.begin(), parts.end(), sums.begin());
    result.at_time = {grid.time.points, at_time.sqrt()};
    result.until_time = {grid.time.points, (sums - parts / 2).sqrt()};
  }

  // Gauss points miss the boundary and both ends of time, where suprema often lie.
  void sample_suprema(const Grid& grid) {
    Array times(grid.time.points.size() + 2);
    times << 0, grid.time.points, problem_.end_time;
    std::vector<SpacePoints> parts{grid.space};
    for (const BoundaryRule& rule :
         problem_.domain->boundary_rules(Quadrature::gauss, {grid.counts.begin(), grid.counts.end() - 1}))
      parts.push_back(rule);
    if (const Box* box = problem_.box()) {
      std::vector<Array> corners;
      for (unsigned axis = 0; axis < box->dimension(); ++axis)
        corners.emplace_back(Eigen::Array2d(box->lower()[axis], box->upper()[axis]));
      parts.push_back(tensor_points(corners));
    }
    for (const SpacePoints& part : parts)
      for_each_time_batch(part.size(), times, [&](Index, const Array& batch) { sample(part, batch, JetOrder::first); });
  }

  ErrorNorms result;

private:
  std::pair<Jets, Jets> sample(const SpacePoints& space, const Array& times, JetOrder order) {
    Jets error = approximation_.evaluate_grid(space, times, order);
    Jets solution = solution_.evaluate_grid(space, times, order);
    require_finite(solution.value + solution.time, space, times, "the solution");
    error.value -= solution.value;
    error.time -= solution.time;
    const Array squares = error.value.square() + error.time.square();
    require_finite(squares, space, times, "the network");
    if (order == JetOrder::first) {
      error.gradient -= solution.gradient;
      require_finite(error.gradient.rowwise().sum(), space, times, "the gradient of the error");
    }
    raise_suprema(result.error_suprema, error.value, error.time, error.gradient);
    raise_suprema(result.solution_suprema, solution.value, solution.time, solution.gradient);
    if (Index row = 0; squares.maxCoeff(&row) > worst_square_) {
      worst_square_ = squares[row];
      result.worst_point.resize(space.dimension() + 1);
      result.worst_point << space.coordinates.row(row % space.size()).transpose(), times[row / space.size()];
    }
    return {std::move(error), std::move(solution)};
  }

  const Problem& problem_;
  const Field &approximation_, &solution_;
  double worst_square_ = -1;
};

/// Evidence that something lies between the points of a rule on which the error seems to have settled.
bool hides_a_feature(const Problem& problem, const Field& approximation, const Settling& settling,
                     const Residuals& residuals) {
  // A kink lets the residuals settle slowly. Beside a pole they do not settle at all.
  if (!residuals.settling.settled && residuals.settling.change > 0.2)
    return true;
  const auto* network = dynamic_cast<const pinn::Network*>(&approximation);
  if (network && network->kink())
    return jumps_in_time(problem, approximation);
  return find_unresolved_layer(problem, approximation, settling.points_per_axis, residuals.pde).has_value();
}

} // namespace
} // namespace norms

ErrorNorms measure_error(const Problem& problem, const Field& approximation, const Field& solution, double tolerance,
                         double noise, const Monitor& monitor, const Residuals* residuals) {
  norms::ErrorMeter meter(problem, approximation, solution);
  std::vector<Index> coarser, finer;
  const Settling settling = norms::refine_until_settled(
      problem, approximation, tolerance, monitor,
      [&](const norms::Grid& grid) {
        meter.integrate(grid);
        coarser = finer.empty() ? grid.counts : finer;
        finer = grid.counts;
        const ErrorNorms& now = meter.result;
        return norms::Measurement{Eigen::Array3d(now.l2, now.h1_l2, now.solution_h1_l2),
                                  Eigen::Array3d::Constant(noise + 1e-14 * now.solution_h1_l2)};
      },
      residuals ? residuals->settling.points_per_axis : std::vector<Index>{});
  meter.sample_suprema({problem, coarser});
  meter.result.settling = settling;
  if (residuals && norms::hides_a_feature(problem, approximation, settling, *residuals))
    meter.result.settling.settled = false;
  return meter.result;
}

} // namespace wavecert::compare
