#include "time/newton.h"

#include <algorithm>
#include <cmath>

namespace wavecert::fem {

NewtonResult solve_by_newton(NonlinearSystem& system, double tolerance) {
  using enum NewtonResult::Outcome;
  constexpr unsigned most_iterations = 25;
  constexpr double least_fraction = 1e-3, rounding = 1e-14;
  std::vector<double> residuals{system.residual()};
  if (!std::isfinite(residuals.back()))
    return {not_finite, residuals};
  tolerance = std::max(tolerance, rounding * residuals.back());

  while (residuals.back() > tolerance) {
    if (residuals.size() > most_iterations || !system.find_correction(tolerance / 2))
      return {diverged, residuals};
    system.move(1);
    double residual = system.residual();
    for (double fraction = 1; !(residual <= (1 - fraction / 10) * residuals.back()); fraction /= 2) {
      if (residual < 1000 * tolerance)
        return {converged, residuals};
      if (fraction < least_fraction)
        return {std::isfinite(residual) ? diverged : not_finite, residuals};
      system.move(-fraction / 2);
      residual = system.residual();
    }
    residuals.push_back(residual);
  }
  return {converged, residuals};
}

} // namespace wavecert::fem
