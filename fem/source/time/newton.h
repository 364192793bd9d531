#pragma once

#include <vector>

namespace wavecert::fem {

/// A system of equations with a current iterate.
class NonlinearSystem {
public:
  virtual ~NonlinearSystem() = default;

  /// The norm of the residual at the iterate.
  virtual double residual() = 0;
  /// Finds Newton's correction to the iterate of the last residual(), leaving a linear residual under `tolerance`.
  /// False if the Jacobian is of no use.
  virtual bool find_correction(double tolerance) = 0;
  /// Adds a multiple of the correction to the iterate.
  virtual void move(double fraction) = 0;
};

struct NewtonResult {
  enum class Outcome { converged, not_finite, diverged };
  Outcome outcome = Outcome::diverged;
  /// The first residual, and one after each iteration.
  std::vector<double> residuals;
};

/// Newton's method, which halves a correction until the residual falls, and gives up after 25 iterations. It stops at
/// `tolerance`, or where rounding keeps it from getting there.
NewtonResult solve_by_newton(NonlinearSystem& system, double tolerance);

} // namespace wavecert::fem
