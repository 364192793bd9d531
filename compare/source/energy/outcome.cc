#include "energy/outcome.h"

#include "energy/growth.h"

namespace wavecert::compare::energy {

Bound unless_refused(const std::function<Bound()>& work) {
  try {
    return work();
  } catch (const NoCertificate& refusal) {
    return Bound::not_applicable(refusal.what());
  }
}

Bound conclude(const Problem& problem, const Constants& constants, const Settled& settled) {
  // The margin goes on the norms, since the bound is not proportional to them near a blow-up.
  History history = settled.history;
  history.initial_energy *= quadrature_margin;
  history.initial_value *= quadrature_margin;
  for (Step& step : history.steps)
    for (const auto norm : {&Step::residual, &Step::gap, &Step::gap_rate, &Step::distance})
      step.*norm *= quadrature_margin;
  return unless_refused([&] {
    Bound bound = bound_growth(problem, constants, history);
    bound.constants["margin"] = quadrature_margin;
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

} // namespace wavecert::compare::energy
