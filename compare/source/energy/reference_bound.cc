#include "energy/reference_bound.h"

#include "energy/hypotheses.h"
#include "energy/outcome.h"
#include "energy/resolution.h"

namespace wavecert::compare::energy {
namespace {

/// The rules along the axes whose product is `rule`.
std::vector<LineRule> factor_rule(const SpaceRule& rule, const Array& sides) {
  std::vector<LineRule> axes;
  Index stride = 1;
  for (const Array& points : rule.axes) {
    const Array weights = rule.weights(Eigen::seqN(0, points.size(), stride));
    axes.push_back({points, weights * (sides[static_cast<Index>(axes.size())] / weights.sum())});
    stride *= points.size();
  }
  return axes;
}

/// How many points the data need across one cell. A mesh's cells are taken to be up to twice their mean width.
double cell_points_for_data(const Problem& problem, const fem::ReferenceSummary& summary, const Array& across_box) {
  const double mean_width =
      std::pow(problem.domain->volume() / static_cast<double>(summary.cells), 1.0 / problem.dimension());
  double most = 0;
  for (unsigned i = 0; i < problem.dimension(); ++i)
    most = std::max(most, across_box[i] * (problem.box() ? 1.0 / summary.cells_per_axis.at(i)
                                                         : 2 * mean_width / problem.domain->sides()[i]));
  return most;
}

} // namespace

Bound reference_bound(const Problem& problem, const fem::Reference& reference, const Monitor& monitor) {
  if (problem.ball())
    throw NoCertificate("the mesh only approximates the curved boundary, and the bound does not cover that error");
  check_data(problem);
  const Constants constants(problem);

  const fem::ReferenceSummary& summary = reference.summary();
  const Array breaks = reference.time_breaks(), across_box = points_for_data(problem);
  const Index pieces = breaks.size() - 1;
  const double in_cell = cell_points_for_data(problem, summary, across_box);
  const double in_piece =
      across_box[problem.dimension()] * (breaks.tail(pieces) - breaks.head(pieces)).maxCoeff() / problem.end_time;

  // The first rule is exact for the squares of the polynomial pieces, and sees what the solver may have missed.
  const auto rule = [&](unsigned level) -> std::optional<Rule> {
    constexpr unsigned most_levels = 10;
    constexpr double most_points = 2e8, most_times = 1e6;
    const auto count = [&](unsigned degree, double for_data) {
      const unsigned for_polynomials = degree + 1 + level + level * level / 4;
      return std::max<double>(for_polynomials, std::ceil(for_data * std::pow(refinement, level)));
    };
    const double points = count(summary.degree, in_cell), time_points = count(reference.time_degree(), in_piece);
    const double size = static_cast<double>(summary.cells) * std::pow(points, problem.dimension());
    const double times = static_cast<double>(pieces) * time_points;
    if (level >= most_levels || !(size <= most_space_points && times <= most_times && size * times <= most_points))
      return std::nullopt;
    SpaceRule space = reference.cell_rule(static_cast<unsigned>(points));
    return Rule{problem.box() ? box_lifting(problem, factor_rule(space, problem.domain->sides()))
                              : mesh_lifting(problem, std::move(space)),
                composite_gauss_rule(breaks, static_cast<Index>(time_points))};
  };
  return conclude(problem, constants, settle(problem, {reference, &reference}, rule, largest_change, monitor));
}

} // namespace wavecert::compare::energy
