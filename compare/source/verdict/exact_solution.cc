#include "verdict/exact_solution.h"

#include "norms/residual_table.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

namespace wavecert::compare {

std::shared_ptr<const Field> checked_exact_solution(const Parameters& parameters, const Monitor& monitor) {
  if (!parameters.exact_solution)
    return nullptr;
  const Problem& problem = parameters.problem;
  const auto refuse = [](const std::string& cause) {
    throw InputError(fmt::format("Problem/Exact solution {}. Correct it or the problem, or remove it.", cause));
  };
  // Residuals do not see a kink. Only the comparison with a reference does.
  if (problem.dimension() > 3)
    if (const auto kink = find_kink(*parameters.exact_solution, problem, 1))
      refuse(fmt::format("has a kink near {}, so it cannot be checked", point_text(*kink)));

  auto exact = std::make_shared<const FormulaField>(*parameters.exact_solution, problem.dimension());
  try {
    const auto [norms, sizes] = norms::measure_scaled_residuals(problem, *exact, 1, monitor);
    for (const norms::ResidualKind& kind : norms::residual_kinds)
      if (norms.*kind.norm > 1e-9 * sizes.*kind.norm)
        refuse(
            fmt::format("does not solve the problem: it misses {} by {:.3g} in L2", kind.condition, norms.*kind.norm));
  } catch (const Interrupted&) {
    throw;
  } catch (const ComputationError&) {
    refuse("does not solve the problem: its residual is not finite");
  }
  return exact;
}

} // namespace wavecert::compare
