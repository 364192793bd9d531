#include "theory/sobolev_norms.h"

#include "sampling.h"

namespace wavecert::compare::paper {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// Values on a uniform grid with the first axis running fastest; NaN outside the domain.
struct UniformGrid {
  Index per_axis;
  Array steps;
  double measure;
};

Array forward_difference(const UniformGrid& grid, const Array& values, Index axis) {
  const Index stride = std::lround(std::pow(grid.per_axis, axis));
  Array result(values.size());
  for (Index i = 0; i < values.size(); ++i)
    result[i] =
        i / stride % grid.per_axis + 1 < grid.per_axis ? (values[i + stride] - values[i]) / grid.steps[axis] : missing;
  return result;
}

/// Adds `values`, a derivative of order `level`, and then its own derivatives along the axes from `first` on.
void accumulate_differences(const UniformGrid& grid, const Array& values, Index level, Index first,
                            SobolevNorms& norms) {
  double squares = 0, count = 0;
  for (const double value : values)
    if (!std::isnan(value)) {
      squares += value * value;
      count += 1;
      norms.suprema[level] = std::max(norms.suprema[level], std::abs(value));
    }
  // Differences do not reach the boundary, so their mean stands for the whole domain.
  norms.seminorms[level] = std::hypot(norms.seminorms[level], std::sqrt(squares / count * grid.measure));
  for (Index axis = first; level + 1 < norms.seminorms.size() && axis < grid.steps.size(); ++axis)
    accumulate_differences(grid, forward_difference(grid, values, axis), level + 1, axis, norms);
}

} // namespace

SobolevNorms sobolev_norms(const Problem& problem, const Formula& formula, unsigned order) {
  const Index per_axis = std::array{96, 28, 12, 7, 5}.at(problem.dimension() - 1);
  const SpaceRule space =
      problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(problem.dimension(), per_axis));
  const LineRule time = line_rule(Quadrature::gauss, per_axis, 0, problem.end_time);
  const auto derivatives = partial_derivatives(formula, variables_of(problem, Variable::t), order);

  SobolevNorms norms{Array::Zero(order + 1), smooth_norms(formula, problem, order)};
  for (unsigned n = 0; n <= order && !derivatives[n].empty(); ++n) {
    const Program program(derivatives[n]);
    for (Index k = 0; k < per_axis; ++k) {
      const Table values = program.evaluate(space_time_points(space, time.points.segment(k, 1)));
      norms.seminorms[n] += time.weights[k] * (values.square().rowwise().sum() * space.weights).sum();
    }
  }
  norms.seminorms = norms.seminorms.sqrt();
  return norms;
}

SobolevNorms sobolev_norms(const Problem& problem, const Field& field, unsigned order) {
  const unsigned dimension = problem.dimension();
  const Array lower = space_time_lower(problem), upper = space_time_upper(problem);
  // Finer grids would amplify the reference's own error.
  const Index per_axis = dimension <= 2 ? 48 : 20;
  const UniformGrid grid{per_axis, (upper - lower) / (per_axis - 1), problem.domain->volume() * problem.end_time};

  std::vector<Array> axes;
  for (unsigned axis = 0; axis < dimension; ++axis)
    axes.emplace_back(Array::LinSpaced(per_axis, lower[axis], upper[axis]));
  SpacePoints space = tensor_points(axes);
  const Index size = space.size();
  std::vector<Index> inside;
  for (Index i = 0; i < size; ++i)
    if (problem.domain->contains(space.coordinates.row(i)))
      inside.push_back(i);
  if (!problem.box())
    space = {space.coordinates(inside, Eigen::all)};

  const Array known =
      field.evaluate_grid(space, Array::LinSpaced(per_axis, 0, problem.end_time), JetOrder::velocity).value;
  Array values = Array::Constant(size * per_axis, missing);
  for (Index i = 0; i < known.size(); ++i)
    values[i / space.size() * size + inside[i % space.size()]] = known[i];

  SobolevNorms norms{Array::Zero(order + 1), Array::Zero(order + 1)};
  accumulate_differences(grid, values, 0, 0, norms);
  return norms;
}

} // namespace wavecert::compare::paper
