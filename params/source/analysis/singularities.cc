// Intervals find the zeros of a formula's critical arguments; samples on both sides tell what happens there.
#include "analysis/singularities.h"

#include "analysis/sampling.h"
#include "formula/nodes.h"
#include "formula/range_search.h"

#include <wavecert/params/regularity.h>

namespace wavecert {
namespace {

Array side_lengths(const Problem& problem) {
  return (Array(problem.dimension() + 1) << problem.domain->sides(), problem.end_time).finished();
}

bool is_inside(const Problem& problem, const Array& point) {
  const double time = point[problem.dimension()];
  return time >= 0 && time <= problem.end_time && problem.domain->contains(point.head(problem.dimension()));
}

// Off centre, since symmetric formulas often vanish at the centre.
constexpr double off_centre = 0.381966;

class ZeroSearch {
public:
  ZeroSearch(const Formula& argument, const Problem& problem) : program_({argument}), problem_(problem) {
    for (unsigned column = 0; column <= problem.dimension(); ++column)
      if (argument.depends_on(column_variable(column, problem.dimension())))
        variables_.push_back(column_variable(column, problem.dimension()));
  }

  /// Up to one zero in each cell of a coarse grid.
  std::vector<Array> zeros() {
    std::vector<Array> found;
    visit_cells(problem_.region(), 0, found);
    return found;
  }

private:
  bool may_vanish(const Region& region) const { return evaluate_on(program_, region)[0].contains(0); }

  void visit_cells(const Region& region, unsigned column, std::vector<Array>& found) {
    if (!may_vanish(region))
      return;
    if (column > problem_.dimension()) {
      budget_ = 200 * variables_.size();
      if (const auto zero = descend(region, 0); zero && is_inside(problem_, *zero))
        found.push_back(*zero);
      return;
    }
    const Variable variable = column_variable(column, problem_.dimension());
    const unsigned cells = variable == Variable::t ? 2 : std::array{16, 5, 3, 2, 2}[problem_.dimension() - 1];
    const Interval side = region[variable];
    for (unsigned k = 0; k < cells; ++k) {
      Region cell = region;
      cell[variable] = {side.lower + side.width() * k / cells, side.upper - side.width() * (cells - 1 - k) / cells};
      visit_cells(cell, column + 1, found);
    }
  }

  std::optional<Array> descend(const Region& region, std::size_t depth) {
    if (budget_ == 0)
      return std::nullopt;
    --budget_;
    if (!may_vanish(region))
      return std::nullopt;
    if (depth == 40 * variables_.size()) {
      Array point(problem_.dimension() + 1);
      for (unsigned column = 0; column < point.size(); ++column) {
        const Interval side = region[column_variable(column, problem_.dimension())];
        point[column] = side.lower + off_centre * side.width();
      }
      return point;
    }
    const Variable variable = variables_[depth % variables_.size()];
    const Interval side = region[variable];
    for (const Interval half : {Interval(side.lower, side.middle()), Interval(side.middle(), side.upper)}) {
      Region part = region;
      part[variable] = half;
      if (auto zero = descend(part, depth + 1))
        return zero;
    }
    return std::nullopt;
  }

  Program program_;
  const Problem& problem_;
  std::vector<Variable> variables_;
  std::size_t budget_ = 0;
};

// Whether the first formula of `program` is singular across `point`, along one column. `size` is its usual size.
bool is_singular_across(const Program& program, double size, const Problem& problem, const Array& point,
                        unsigned column, bool count_jumps) {
  // Near and far on one side, then on the other.
  Points probes = point.transpose().replicate(4, 1);
  probes.col(column) += side_lengths(problem)[column] * Eigen::Array4d(1e-8, 1e-5, -1e-8, -1e-5);
  const Array values = program.evaluate(probes).col(0);
  const std::array inside{is_inside(problem, probes.row(1)), is_inside(problem, probes.row(3))};
  for (const Index near : {0, 2})
    if (inside[near / 2] && !(std::abs(values[near]) <= std::max(1.3 * std::abs(values[near + 1]), size)))
      return true;
  const double jump = std::abs(values[0] - values[2]);
  return count_jumps && inside[0] && inside[1] && jump > 1e-9 * size && jump > 0.5 * std::abs(values[1] - values[3]);
}

std::optional<Array> find_singularity(const Formula& formula, const Problem& problem, unsigned order,
                                      bool count_jumps) {
  std::vector<Formula> arguments = formula.kink_arguments();
  for (const Formula& argument : pole_arguments(formula))
    arguments.push_back(argument);
  std::vector<Array> zeros;
  for (const Formula& argument : arguments)
    for (Array& zero : ZeroSearch(argument, problem).zeros())
      zeros.push_back(std::move(zero));
  if (zeros.empty())
    return std::nullopt;

  const Points samples = interior_samples(problem, formula.depends_on(Variable::t));
  for (unsigned column = 0; column <= problem.dimension(); ++column) {
    const Variable variable = column_variable(column, problem.dimension());
    Formula derivative = formula;
    double size = 0;
    for (unsigned k = 0; k <= order && derivative.depends_on(variable); ++k) {
      // A quartile, since a sample may lie beside the singularity.
      Array sizes = derivative.evaluate(samples).abs();
      sizes = sizes.isFinite().select(sizes, 0);
      std::nth_element(sizes.begin(), sizes.begin() + sizes.size() * 3 / 4, sizes.end());
      size = std::max(size / side_lengths(problem)[column], sizes[sizes.size() * 3 / 4]);
      const Program program({derivative});
      for (const Array& zero : zeros)
        if (is_singular_across(program, size, problem, zero, column, count_jumps))
          return zero;
      derivative = derivative.derivative(variable);
    }
  }
  return std::nullopt;
}

} // namespace

std::optional<Array> find_kink(const Formula& formula, const Problem& problem, unsigned order) {
  return find_singularity(formula, problem, order, true);
}

std::optional<Array> find_pole(const Formula& formula, const Problem& problem) {
  if (std::isfinite(evaluate_on(Program({formula}), problem.region())[0].magnitude()))
    return std::nullopt;
  return find_singularity(formula, problem, 0, false);
}

} // namespace wavecert
