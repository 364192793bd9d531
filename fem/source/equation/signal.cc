#include "equation/signal.h"

#include <algorithm>

namespace wavecert::fem {
namespace {

/// About a hundred of the points.
Table thinned(const Table& points) {
  const Index stride = points.rows() / 100 + 1;
  Table kept((points.rows() + stride - 1) / stride, points.cols());
  for (Index row = 0; row < kept.rows(); ++row)
    kept.row(row) = points.row(row * stride);
  return kept;
}

Table boundary_samples(const Problem& problem, BoundaryKind kind) {
  Table points(0, problem.dimension());
  for (const BoundaryRule& rule :
       problem.domain->boundary_rules(Quadrature::gauss, std::vector<Index>(problem.dimension(), 5)))
    if (problem.boundary_kind(rule.id) == kind) {
      points.conservativeResize(points.rows() + rule.size(), Eigen::NoChange);
      points.bottomRows(rule.size()) = rule.coordinates;
    }
  return points;
}

DataEquation data_equation(const Formula& data, unsigned order, double end_time, double time_scale,
                           const std::function<Table()>& sample) {
  const std::vector<Formula> kinks = data.kink_arguments();
  if (!data.depends_on(Variable::t) ||
      std::any_of(kinks.begin(), kinks.end(), [](const Formula& kink) { return kink.depends_on(Variable::t); }))
    return {{data}};
  std::vector<Formula> stages{data};
  while (stages.size() <= order)
    stages.push_back(stages.back().derivative(Variable::t));
  const Table values = Program({data, stages.back()})
                           .evaluate(space_time_points({thinned(sample())}, Array::LinSpaced(257, 0, end_time)));
  if (values.size() == 0 || !values.allFinite() || values.col(0).abs().maxCoeff() == 0)
    return {{data}};

  // The data's own frequency. A lower rate would amplify the truncation error, and a higher one would add a
  // transient that needs shorter steps. The time scale stands in for a pulse between the samples.
  const double frequency = std::pow(values.col(1).abs().maxCoeff() / values.col(0).abs().maxCoeff(), 1.0 / order);
  const double rate = std::max(1 / time_scale, frequency);
  for (unsigned pass = 1; pass <= order; ++pass)
    for (unsigned j = order; j >= pass; --j)
      stages[j] = stages[j] + rate * stages[j - 1];
  return {stages, rate};
}

} // namespace

DataEquations plain_data(const Problem& problem) {
  return {{{problem.source}}, {{problem.boundary_value}}, {{problem.boundary_flux}}};
}

// A source meets the boundary conditions two derivatives later than boundary values do, and a flux one.
DataEquations compatible_data(const Problem& problem, double time_scale) {
  const auto interior = [&] {
    return problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(problem.dimension(), 9)).coordinates;
  };
  return {data_equation(problem.source, 4, problem.end_time, time_scale, interior),
          data_equation(problem.boundary_value, 6, problem.end_time, time_scale,
                        [&] { return boundary_samples(problem, BoundaryKind::dirichlet); }),
          data_equation(problem.boundary_flux, 5, problem.end_time, time_scale,
                        [&] { return boundary_samples(problem, BoundaryKind::neumann); })};
}

Signal::Signal(const DataEquation& equation, const Table& coordinates)
    : rate_(equation.rate), is_constant_(!equation.stages.front().depends_on(Variable::t)),
      initial_state_(Program(equation.stages).evaluate(space_time_points({coordinates}, Array::Zero(1)))),
      driver_({is_constant_ ? Formula() : equation.stages.back()}, coordinates) {}

void Signal::advance(Table& state, double time, double step) const {
  if (is_constant_)
    return;
  const Index order = state.cols() - 1;
  const double kept = (2 - rate_ * step) / (2 + rate_ * step), gain = step / (2 + rate_ * step);
  for (Index j = 0; j < order; ++j)
    state.col(j) = kept * state.col(j) + gain * state.col(j + 1);
  driver_.run(time, nullptr, std::array{state.col(order).data()});
  for (Index j = order - 1; j >= 0; --j)
    state.col(j) += gain * state.col(j + 1);
}

} // namespace wavecert::fem
