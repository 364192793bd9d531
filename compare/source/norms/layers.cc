#include "norms/layers.h"

#include "sampling.h"

namespace wavecert::compare::norms {
namespace {

constexpr Index line_count = 32;

Points line_bases(const Points& samples) {
  return samples(Eigen::seqN(0, line_count, samples.rows() / line_count), Eigen::all);
}

/// The lines along `axis` through `bases`, one after the other: the start, the rule's points, then the end.
Points points_on_lines(const Points& bases, unsigned axis, const Array& places) {
  Points points(bases.rows() * places.size(), bases.cols());
  for (Index line = 0; line < bases.rows(); ++line) {
    points.middleRows(line * places.size(), places.size()) = bases.row(line).replicate(places.size(), 1);
    points.col(axis).segment(line * places.size(), places.size()) = places;
  }
  return points;
}

/// Whether `derivative` integrates to the change of `function`, up to `allowed` in the mean over the lines.
bool integrates_to(const Array& derivative, const Array& function, const Array& weights, double allowed) {
  const Index count = weights.size(), stride = count + 2;
  double excess = 0;
  for (Index start = 0; start < function.size(); start += stride) {
    const Array terms = weights * derivative.segment(start + 1, count);
    const double first = function[start], last = function[start + stride - 1];
    // A smooth field's own quadrature error is no layer, even where its residual is zero.
    excess += std::abs(last - first - terms.sum()) - allowed - 1e-6 * terms.abs().sum() -
              1e-12 * (std::abs(first) + std::abs(last));
  }
  return excess <= 0;
}

} // namespace

std::optional<Variable> find_unresolved_layer(const Problem& problem, const Field& field,
                                              const std::vector<Index>& counts, double pde_norm) {
  const unsigned time = problem.dimension();
  const Array lower = space_time_lower(problem), upper = space_time_upper(problem);
  const Points samples = sample_points(problem);
  const Points bases = line_bases(samples);
  const double speed = supremum(problem.wave_speed.evaluate(samples));
  const double residual = pde_norm / std::sqrt(problem.domain->volume() * problem.end_time);

  for (unsigned axis = problem.box() ? 0 : time; axis <= time; ++axis) {
    const LineRule rule = line_rule(Quadrature::gauss, counts.at(axis), lower[axis], upper[axis]);
    Array places(rule.points.size() + 2);
    places << lower[axis], rule.points, upper[axis];
    const Jets jets = field.evaluate(points_on_lines(bases, axis, places), JetOrder::second);
    const Array first = axis == time ? jets.time : jets.gradient.col(axis);
    const Array second = axis == time ? jets.time_time : jets.space_space.col(axis);
    const double length = upper[axis] - lower[axis], allowed = residual * length / (axis == time ? 1 : speed * speed);
    // A front that the rule barely resolves is narrow, so it spoils the values far less than the slopes.
    if (!integrates_to(second, first, rule.weights, allowed) ||
        !integrates_to(first, jets.value, rule.weights, allowed * length / 30))
      return column_variable(axis, time);
  }
  return std::nullopt;
}

bool jumps_in_time(const Problem& problem, const Field& field) {
  constexpr Index steps = 4096;
  const double step = problem.end_time / steps;
  const Array times = Array::LinSpaced(steps + 1, 0, problem.end_time);
  const Jets jets = field.evaluate(points_on_lines(line_bases(sample_points(problem)), problem.dimension(), times),
                                   JetOrder::velocity);
  for (Index start = 0; start < jets.value.size(); start += times.size()) {
    const auto values = jets.value.segment(start, times.size());
    const double largest_step = (values.tail(steps) - values.head(steps)).abs().maxCoeff();
    if (largest_step > 4 * step * jets.time.abs().maxCoeff() + 1e-12 * values.abs().maxCoeff())
      return true;
  }
  return false;
}

} // namespace wavecert::compare::norms
