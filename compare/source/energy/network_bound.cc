#include "energy/network_bound.h"

#include "energy/error_equation.h"
#include "energy/hypotheses.h"
#include "energy/outcome.h"

#include <fmt/format.h>

namespace wavecert::compare::energy {
namespace {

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

} // namespace

Estimate network_bound(const Problem& problem, const pinn::Network& network, double tolerance, const Monitor& monitor) {
  check_network(problem, network);
  check_data(problem);
  const Constants constants(problem);

  const auto settle_from = [&](const Resolution& first, const Correction* correction) {
    // The bound can do without a correction, so one that is slow to settle is dropped.
    const auto rule = [&](unsigned level) {
      return correction && level > 3 ? std::nullopt : make_rule(problem, first.refined(level));
    };
    return settle(problem, {network, nullptr, correction}, rule, tolerance, monitor);
  };
  const Resolution first = first_resolution(problem, network, constants.speeds.upper);
  const Settled plain = settle_from(first, nullptr);
  const Bound bound = conclude(problem, constants, plain);
  const Resolution resolved = first.refined(plain.level);
  const auto degrees = problem.box() ? correction_degrees(resolved) : std::nullopt;
  if (!degrees)
    return {bound, std::nullopt, resolved};

  Correction correction = fit_correction(problem, network, *degrees, monitor);
  // The rules must be finer than the one that the correction was fitted on, and end no coarser than `resolved`.
  Resolution checked = degrees->refined(1);
  const Resolution before = first.refined(plain.level - 1); // a rule beyond `resolved` may be too large
  checked.slab_points = std::max(checked.slab_points, before.slabs * before.slab_points / checked.slabs);
  for (unsigned i = 0; i < problem.dimension(); ++i)
    checked.space[i] = std::max(checked.space[i], before.space[i]);
  Bound corrected = unless_refused([&] { return conclude(problem, constants, settle_from(checked, &correction)); });
  if (!is_sharper(corrected, bound))
    // Those finer rules may have seen something that the first ones missed.
    return {conclude(problem, constants, settle_from(checked, nullptr)), std::nullopt, resolved};
  if (bound.log10)
    corrected.constants["log10_without_correction"] = *bound.log10;
  corrected.choices["correction"] = fmt::format("degree {} in space, and {} on each of {} slabs in time",
                                                fmt::join(degrees->space, " x "), degrees->slab_points, degrees->slabs);
  return {corrected, std::move(correction), *degrees};
}

} // namespace wavecert::compare::energy
