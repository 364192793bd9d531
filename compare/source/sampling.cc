#include "sampling.h"

#include <wavecert/params/program.h>

namespace wavecert::compare {

Table scattered_points(Index count, Index dimension) {
  // Kronecker's sequence: the multiples of the roots of distinct primes are equidistributed modulo 1.
  constexpr std::array<double, max_dimension + 1> primes{2, 3, 5, 7, 11, 13};
  Table points(count, dimension);
  for (Index axis = 0; axis < dimension; ++axis)
    for (Index i = 0; i < count; ++i)
      points(i, axis) = std::fmod((i + 1) * std::sqrt(primes.at(axis)), 1.0);
  return points;
}

Points cover_box(const Array& lower, const Array& upper, Index count) {
  const Index free_axes = std::max<Index>(1, (upper > lower).count());
  // An odd number of points includes the centre.
  const Index per_axis = std::max<Index>(3, static_cast<Index>(std::pow(count, 1.0 / free_axes)) | 1);
  std::vector<Array> axes;
  for (Index axis = 0; axis < lower.size(); ++axis)
    axes.emplace_back(Array::LinSpaced(upper[axis] > lower[axis] ? per_axis : 1, 0, 1));
  const Table lattice = tensor_points(axes).coordinates;

  Points points(lattice.rows() + count, lower.size());
  points.topRows(lattice.rows()) = lattice;
  points.bottomRows(count) = scattered_points(count, lower.size());
  for (Index axis = 0; axis < lower.size(); ++axis)
    points.col(axis) = (lower[axis] + (upper[axis] - lower[axis]) * points.col(axis)).min(upper[axis]);
  return points;
}

Array space_time_lower(const Problem& problem) {
  Array corner = Array::Zero(problem.dimension() + 1);
  corner.head(problem.dimension()) = problem.domain->lower();
  return corner;
}

Array space_time_upper(const Problem& problem) {
  Array corner = Array::Constant(problem.dimension() + 1, problem.end_time);
  corner.head(problem.dimension()) = problem.domain->upper();
  return corner;
}

Points sample_points(const Problem& problem) {
  if (problem.box())
    return cover_box(space_time_lower(problem), space_time_upper(problem), 1000);

  const std::vector<Index> counts(problem.dimension(), problem.dimension() == 2 ? 32 : 12);
  Table space = problem.domain->interior_rule(Quadrature::gauss, counts).coordinates;
  for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, counts)) {
    space.conservativeResize(space.rows() + rule.size(), Eigen::NoChange);
    space.bottomRows(rule.size()) = rule.coordinates;
  }
  Points points(space.rows(), space.cols() + 1);
  points.leftCols(space.cols()) = space;
  points.rightCols(1) = problem.end_time * scattered_points(space.rows(), 1);
  return points;
}

double supremum(const Table& values) {
  double largest = 0;
  for (const double value : values.reshaped()) {
    if (std::isnan(value))
      return value;
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

std::vector<Variable> variables_of(const Problem& problem, Variable last) {
  std::vector<Variable> variables(problem.dimension() + 1, last);
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    variables[axis] = space_variable(axis);
  return variables;
}

std::vector<std::vector<Formula>> partial_derivatives(const Formula& formula, const std::vector<Variable>& variables,
                                                      unsigned order) {
  std::vector<std::vector<Formula>> derivatives(order + 1);
  // Differentiating in ascending order of the variables reaches each mixed derivative once.
  const auto descend = [&](const auto& self, const Formula& current, unsigned level, std::size_t first) -> void {
    if (current.is_zero())
      return;
    derivatives[level].push_back(current);
    for (std::size_t k = first; level < order && k < variables.size(); ++k)
      self(self, current.derivative(variables[k]), level + 1, k);
  };
  descend(descend, formula, 0, 0);
  return derivatives;
}

Array smooth_norms(const Formula& formula, const Problem& problem, unsigned order) {
  if (const auto constant = formula.constant())
    return Array::Constant(order + 1, std::abs(*constant));
  const Points points = sample_points(problem);
  const auto derivatives = partial_derivatives(formula, variables_of(problem, Variable::t), order);
  Array norms = Array::Zero(order + 1);
  for (unsigned n = 0; n <= order; ++n) {
    if (!derivatives[n].empty())
      norms[n] = supremum(Program(derivatives[n]).evaluate(points));
    norms[n] = supremum(norms.head(n + 1));
  }
  return norms;
}

} // namespace wavecert::compare
