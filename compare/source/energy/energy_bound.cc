#include <wavecert/compare/energy_bound.h>

#include "energy/outcome.h"
#include "energy/reference_bound.h"
#include "energy/rigorous/rigorous_bound.h"

namespace wavecert::compare {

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
