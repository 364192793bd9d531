#include <wavecert/compare/energy_bound.h>

#include "energy/hypotheses.h"
#include "energy/outcome.h"
#include "energy/rigorous/rigorous_bound.h"

namespace wavecert::compare {
namespace energy {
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

Bound reference_bound(const Problem& problem, const fem::Reference& reference, const Monitor& monitor) {
  if (problem.ball())
    throw NoCertificate("the mesh only approximates the curved boundary, and the bound does not cover that error");
  check_data(problem);
  const Constants constants(problem);

  // The first rule is exact for the squares of the polynomial pieces.
  const auto rule = [&](unsigned level) -> std::optional<Rule> {
    constexpr unsigned most_levels = 10;
    constexpr double most_points = 2e8;
    const unsigned extra = 1 + level + level * level / 4, points = reference.summary().degree + extra;
    LineRule time = composite_gauss_rule(reference.time_breaks(), reference.time_degree() + extra);
    const double size = static_cast<double>(reference.summary().cells) * std::pow(points, problem.dimension());
    if (level >= most_levels || size > most_space_points ||
        size * static_cast<double>(time.points.size()) > most_points)
      return std::nullopt;
    SpaceRule space = reference.cell_rule(points);
    return Rule{problem.box() ? box_lifting(problem, factor_rule(space, problem.domain->sides()))
                              : mesh_lifting(problem, std::move(space)),
                std::move(time)};
  };
  return conclude(problem, constants, settle(problem, {reference, &reference}, rule, largest_change, monitor));
}

} // namespace
} // namespace energy

Bound energy_bound(const Problem& problem, const pinn::Network& network, const ComparisonOptions& options,
                   const Monitor& monitor) {
  return energy::unless_refused([&] {
    // A bound needs fewer digits than a measured error.
    energy::Estimate estimate = energy::network_bound(problem, network, 20 * options.tolerance, monitor);
    if (!options.rigorous || !estimate.bound.log10)
      return estimate.bound;
    try {
      return energy::rigorous_bound(problem, network, estimate, monitor);
    } catch (const energy::NoCertificate& refusal) {
      std::string& reason = estimate.bound.reason;
      reason += std::string(reason.empty() ? "" : "; ") + "not rigorous: " + refusal.what();
      return estimate.bound;
    }
  });
}

Bound certify_reference(const Problem& problem, const fem::Reference& reference, const Monitor& monitor) {
  return energy::unless_refused([&] { return energy::reference_bound(problem, reference, monitor); });
}

} // namespace wavecert::compare
