#include "training/scales.h"

#include <wavecert/params/regularity.h>

#include <numbers>

namespace wavecert::pinn::fitting {
namespace {

/// No network that we can train follows more, and unbounded derivatives would ask for any number.
constexpr double most_phase = 200;

/// Sizes of formulas on a set of points. Values that are not finite count as 0: the loss names them later.
struct Probe {
  Points points;

  Array values(const Formula& formula) const {
    if (formula.is_zero() || points.rows() == 0)
      return Array::Zero(1);
    const Array all = formula.evaluate(points);
    return all.isFinite().select(all, 0.0);
  }
  double rms(const Formula& formula) const { return std::sqrt(values(formula).square().mean()); }
  double sup(const Formula& formula) const { return values(formula).abs().maxCoeff(); }

  /// The wave number of `formula` along a variable, which is exact for a sine.
  double wave_number(const Formula& formula, Variable variable) const {
    const double size = rms(formula);
    return size > 0 ? rms(formula.derivative(variable)) / size : 0;
  }
};

/// As many points as the data's features ask for, thinned evenly to at most `most`.
std::vector<Index> probe_counts(const Array& features, double most) {
  Array counts = 8 + 4 * features;
  counts *= std::min(1.0, std::pow(most / counts.prod(), 1.0 / static_cast<double>(counts.size())));
  std::vector<Index> whole;
  for (const double count : counts)
    whole.push_back(std::max<Index>(2, std::lround(count)));
  return whole;
}

} // namespace

Points boundary_samples(const Problem& problem, BoundaryKind kind, const std::vector<Index>& counts,
                        const Array& times) {
  Points points(0, problem.dimension() + 1);
  for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, counts))
    if (problem.boundary_kind(rule.id) == kind) {
      const Points more = space_time_points(rule, times);
      points.conservativeResize(points.rows() + more.rows(), Eigen::NoChange);
      points.bottomRows(more.rows()) = more;
    }
  return points;
}

Scales estimate_scales(const Problem& problem) {
  using std::numbers::pi;
  const Domain& domain = *problem.domain;
  const unsigned dimension = problem.dimension();
  const double end_time = problem.end_time;
  Scales scales;
  scales.center.resize(dimension + 1);
  scales.half_sides.resize(dimension + 1);
  scales.center << (domain.lower() + domain.upper()) / 2, end_time / 2;
  scales.half_sides << domain.sides() / 2, end_time / 2;

  // The boundary formulas are left out, since their values inside the domain must not matter.
  Problem inside = problem;
  inside.boundary_value = inside.boundary_flux = 0.0;
  const Array features = (2 * scales.half_sides / data_length_scales(inside)).min(most_phase);
  std::vector<Index> counts = probe_counts(features, 20000);
  const Array times = line_rule(Quadrature::midpoint, counts.back(), 0, end_time).points;
  counts.pop_back();
  const SpaceRule space = domain.interior_rule(Quadrature::midpoint, counts);
  const Probe start{space_time_points(space, Array::Zero(1))}, interior{space_time_points(space, times)};
  const Array many_times = line_rule(Quadrature::gauss, dimension <= 2 ? 200 : times.size(), 0, end_time).points;
  const Probe dirichlet{boundary_samples(problem, BoundaryKind::dirichlet, counts, many_times)};
  const Probe neumann{boundary_samples(problem, BoundaryKind::neumann, counts, many_times)};

  const Formula& displacement = problem.initial_displacement;
  const Formula force = problem.source - problem.nonlinearity.substitute(Variable::u, 0.0);
  scales.speed = start.rms(problem.wave_speed) > 0 ? start.rms(problem.wave_speed) : 1;
  const double drive =
      std::max({dirichlet.wave_number(problem.boundary_value, Variable::t),
                neumann.wave_number(problem.boundary_flux, Variable::t), interior.wave_number(force, Variable::t)});
  Array numbers(dimension);
  for (unsigned axis = 0; axis < dimension; ++axis) {
    const Variable x = space_variable(axis);
    const double lowest = (problem.periodic_directions.contains(axis) ? 2 : 1) * pi / domain.sides()[axis];
    numbers[axis] = std::min(most_phase / scales.half_sides[axis],
                             std::max({lowest, start.wave_number(displacement.derivative(x), x),
                                       start.wave_number(problem.initial_velocity, x), interior.wave_number(force, x),
                                       drive / scales.speed / std::sqrt(dimension)}));
  }
  const double number = numbers.matrix().norm();
  const double stiffness =
      start.rms(problem.nonlinearity.derivative(Variable::u).substitute(Variable::u, displacement));
  scales.frequency =
      std::clamp(std::sqrt(std::pow(scales.speed * number, 2) + stiffness), 1 / end_time, 2 * most_phase / end_time);

  scales.phases.resize(dimension + 1);
  scales.phases << numbers, scales.frequency;
  scales.phases *= scales.half_sides;
  scales.least_points = 1 + scales.phases.max(2 * features);

  const double period = 1 / scales.frequency;
  const auto size_of_u = [&](auto norm) {
    const double size = std::max({(start.*norm)(displacement), (start.*norm)(problem.initial_velocity) * period,
                                  (interior.*norm)(force)*period * period, (dirichlet.*norm)(problem.boundary_value),
                                  (neumann.*norm)(problem.boundary_flux) / (scales.speed * scales.speed * number)});
    return size > 0 ? size : 1;
  };
  scales.amplitude = size_of_u(&Probe::sup);
  scales.residual = size_of_u(&Probe::rms) / (period * period) * std::sqrt(domain.volume() * end_time);
  return scales;
}

} // namespace wavecert::pinn::fitting
