#include <wavecert/compare/energy_bound.h>

#include "energy/error_equation.h"
#include "energy/growth.h"
#include "energy/hypotheses.h"

#include <fmt/format.h>

namespace wavecert::compare {
namespace energy {
namespace {

Bound unless_refused(const std::function<Bound()>& work) {
  try {
    return work();
  } catch (const NoCertificate& refusal) {
    return Bound::not_applicable(refusal.what());
  }
}

Bound conclude(const Problem& problem, const Constants& constants, const Settled& settled) {
  return unless_refused([&] {
    Bound bound = bound_growth(problem, constants, settled.history, quadrature_margin);
    bound.constants["quadrature_change"] = settled.change;
    bound.constants["space_points"] = static_cast<double>(settled.space_points);
    bound.constants["times"] = static_cast<double>(settled.history.steps.size());
    return bound;
  });
}

bool is_sharper(const Bound& candidate, const Bound& other) {
  if (!candidate.log10 || !other.log10)
    return candidate.log10.has_value();
  if (candidate.evidence != other.evidence)
    return other.evidence == Evidence::conditional;
  return *candidate.log10 < *other.log10;
}

/// The degrees of a correction, from a rule that resolves the residual. Nothing if no useful one is affordable.
std::optional<Resolution> correction_degrees(const Resolution& resolved) {
  constexpr double most_checked_points = 3e6, highest_degree = 256;
  constexpr Index lowest_degree = 6;
  for (double fraction = 1;; fraction *= 0.9) {
    const auto reduced = [&](Index count) { return static_cast<Index>(fraction * static_cast<double>(count)); };
    std::vector<Index> space;
    for (const Index count : resolved.space)
      space.push_back(std::min<Index>(reduced(count), highest_degree));
    const Index times = reduced(resolved.slabs * resolved.slab_points);
    if (std::min(times, *std::min_element(space.begin(), space.end())) < lowest_degree)
      return std::nullopt;
    if (Resolution degrees = make_resolution(space, times); degrees.refined(2).points() <= most_checked_points)
      return degrees;
  }
}

Bound network_bound(const Problem& problem, const pinn::Network& network, const ComparisonOptions& options,
                    const Monitor& monitor) {
  check_network(problem, network);
  check_data(problem);
  if (!problem.box() && !problem.ball())
    check_needs_no_lifting(problem, network);
  const Constants constants(problem);

  // A bound needs fewer digits than a measured error.
  const double tolerance = 20 * options.tolerance;
  const auto settle_from = [&](const Resolution& first, const Correction* correction) {
    // The bound can do without a correction, so one that is slow to settle is dropped.
    const auto rule = [&](unsigned level) {
      return correction && level > 3 ? std::nullopt : make_rule(problem, first.refined(level));
    };
    return settle(problem, {network, nullptr, correction}, rule, tolerance, monitor);
  };
  const Resolution first = first_resolution(problem, network, constants.speeds.upper);
  const Settled plain = settle_from(first, nullptr);
  Bound bound = conclude(problem, constants, plain);
  const Resolution resolved = first.refined(plain.level);
  const auto degrees = problem.box() ? correction_degrees(resolved) : std::nullopt;
  if (!degrees)
    return bound;

  const Correction correction = fit_correction(problem, network, *degrees, monitor);
  // The rules must be finer than the one that the correction was fitted on, and end no coarser than `resolved`.
  Resolution checked = degrees->refined(1);
  checked.slab_points = std::max(checked.slab_points, resolved.slabs * resolved.slab_points / checked.slabs);
  for (unsigned i = 0; i < problem.dimension(); ++i)
    checked.space[i] = std::max(checked.space[i], resolved.space[i]);
  Bound corrected = unless_refused([&] { return conclude(problem, constants, settle_from(checked, &correction)); });
  if (!is_sharper(corrected, bound))
    // Those finer rules may have seen something that the first ones missed.
    return conclude(problem, constants, settle_from(checked, nullptr));
  if (bound.log10)
    corrected.constants["log10_without_correction"] = *bound.log10;
  corrected.choices["correction"] = fmt::format("degree {} in space, and {} on each of {} slabs in time",
                                                fmt::join(degrees->space, " x "), degrees->slab_points, degrees->slabs);
  return corrected;
}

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
  if (!problem.box())
    check_needs_no_lifting(problem, reference);
  const Constants constants(problem);

  // The first rule is exact for the squares of the polynomial pieces.
  const auto rule = [&](unsigned level) -> std::optional<Rule> {
    constexpr unsigned most_levels = 10;
    const unsigned extra = 1 + level + level * level / 4, points = reference.summary().degree + extra;
    LineRule time = composite_gauss_rule(reference.time_breaks(), reference.time_degree() + extra);
    const double size = static_cast<double>(reference.summary().cells) * std::pow(points, problem.dimension());
    if (level >= most_levels || size > most_space_points ||
        size * static_cast<double>(time.points.size()) > most_points)
      return std::nullopt;
    SpaceRule space = reference.cell_rule(points);
    return Rule{problem.box() ? box_lifting(problem, factor_rule(space, problem.domain->sides()))
                              : std::make_unique<Lifting>(std::move(space)),
                std::move(time)};
  };
  return conclude(problem, constants, settle(problem, {reference, &reference}, rule, largest_change, monitor));
}

} // namespace
} // namespace energy

Bound energy_bound(const Problem& problem, const pinn::Network& network, const ComparisonOptions& options,
                   const Monitor& monitor) {
  return energy::unless_refused([&] { return energy::network_bound(problem, network, options, monitor); });
}

Bound certify_reference(const Problem& problem, const fem::Reference& reference, const Monitor& monitor) {
  return energy::unless_refused([&] { return energy::reference_bound(problem, reference, monitor); });
}

} // namespace wavecert::compare
