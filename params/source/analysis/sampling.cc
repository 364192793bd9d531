#include "analysis/sampling.h"

#include "analysis/singularities.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/point_text.h>

#include <fmt/core.h>

namespace wavecert {
namespace {

std::vector<Index> sample_counts(const Problem& problem) {
  const auto count = std::array<Index, max_dimension>{255, 31, 11, 5, 5}[problem.dimension() - 1];
  std::vector<Index> counts(problem.dimension(), count);
  return counts;
}

Array sample_times(const Problem& problem) {
  Array times(9);
  times << 0, line_rule(Quadrature::gauss, 7, 0, problem.end_time).points, problem.end_time;
  return times;
}

void append(Points& points, const Points& more) {
  points.conservativeResize(points.rows() + more.rows(), more.cols());
  points.bottomRows(more.rows()) = more;
}

} // namespace

Points interior_samples(const Problem& problem, bool has_time) {
  const Array times = has_time ? sample_times(problem) : Array::Zero(1);
  Points points = space_time_points(problem.domain->interior_rule(Quadrature::gauss, sample_counts(problem)), times);
  for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, sample_counts(problem)))
    append(points, space_time_points(rule, times));
  return points;
}

std::vector<BoundaryRule> boundary_sample_rules(const Problem& problem, BoundaryKind kind) {
  std::vector<BoundaryRule> rules = problem.domain->boundary_rules(Quadrature::gauss, sample_counts(problem));
  std::erase_if(rules, [&](const BoundaryRule& rule) { return problem.boundary_kind(rule.id) != kind; });
  return rules;
}

Points boundary_samples(const Problem& problem, BoundaryKind kind) {
  Points points(0, problem.dimension() + 1);
  for (const BoundaryRule& rule : boundary_sample_rules(problem, kind))
    append(points, space_time_points(rule, sample_times(problem)));
  return points;
}

std::vector<Formula> restricted_boundary_data(const Problem& problem) {
  std::vector<Formula> restrictions;
  for (const BoundaryKind kind : {BoundaryKind::dirichlet, BoundaryKind::neumann})
    for (const BoundaryRule& rule : boundary_sample_rules(problem, kind))
      for (Index row = 0; row < rule.size(); row += problem.box() ? rule.size() : 1 + rule.size() / 7) {
        Formula data = kind == BoundaryKind::dirichlet ? problem.boundary_value : problem.boundary_flux;
        for (unsigned axis = 0; axis < problem.dimension(); ++axis)
          if (!problem.box() || axis == rule.id / 2)
            data = data.substitute(space_variable(axis), rule.coordinates(row, axis));
        restrictions.push_back(data);
      }
  return restrictions;
}

double sampled_size(const Formula& formula, const Points& points) {
  const Array sizes = formula.evaluate(points).abs();
  return points.rows() == 0 ? 0 : sizes.isFinite().select(sizes, 0).maxCoeff();
}

void require_finite(const Formula& formula, const Points& points, const char* subject) {
  const Array values = formula.evaluate(points);
  for (Index row = 0; row < points.rows(); ++row)
    if (!std::isfinite(values[row]))
      throw InputError(fmt::format("{} is undefined or infinite at {}. Correct it, or change the domain.", subject,
                                   point_text(points.row(row), formula.depends_on(Variable::t))));
}

void require_defined(const Formula& formula, const Problem& problem, const char* subject) {
  if (formula.constant() && std::isfinite(formula.root().number))
    return;
  const bool has_time = formula.depends_on(Variable::t);
  require_finite(formula, interior_samples(problem, has_time), subject);
  if (const auto pole = find_pole(formula, problem))
    throw InputError(fmt::format("{} is undefined or infinite near {}. Correct it, or change the domain.", subject,
                                 point_text(*pole, has_time)));
}

void require_positive(const Formula& formula, const Problem& problem) {
  const Points points = interior_samples(problem, false);
  Index row = 0;
  if (const double least = formula.evaluate(points).minCoeff(&row); least <= 0)
    throw InputError(fmt::format("the value is {:g} at {}. It must be positive in the whole domain.", least,
                                 point_text(points.row(row), false)));
}

} // namespace wavecert
