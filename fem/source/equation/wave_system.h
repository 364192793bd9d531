#pragma once

#include "equation/preconditioner.h"
#include "time/newmark.h"
#include "time/newton.h"

#include <wavecert/params/errors.h>

namespace wavecert::fem {

/// A step that Newton's method could not solve. Shorter steps may succeed.
struct StepFailure : ComputationError {
  StepFailure(double failure_time, NewtonResult::Outcome newton_outcome, double largest_value)
      : ComputationError("a time step failed"), time(failure_time), outcome(newton_outcome), magnitude(largest_value) {}

  double time;
  NewtonResult::Outcome outcome;
  double magnitude; ///< the largest |u| before the step
};

/// One run's view of a WaveEquation. Each step is solved for the acceleration by Newton's method, and each of its
/// linear systems by preconditioned conjugate gradients.
class WaveSystem final : public SecondOrderSystem, private NonlinearSystem {
public:
  /// The solves add about `accuracy` to the relative error of the whole run.
  WaveSystem(const WaveEquation& equation, const PreconditionerFactory& factory, double step, double accuracy);

  Motion start() override;
  /// `step` is the constructor's. Throws StepFailure.
  void solve(double time, double step, Motion& motion) override;

  bool is_thread_safe() const { return preconditioner_.is_thread_safe; }
  const NewtonResult& last_newton_result() const { return newton_; }

private:
  double residual() override;
  bool find_correction(double tolerance) override;
  void move(double fraction) override;

  /// Sets linear_part_ for the current displacement_ and data. Returns the size of the terms that cancel in it.
  double assemble(const Array& velocity, const Array& acceleration);
  /// A node's part in the squared L² norm of the acceleration that a force causes.
  double squared_force(Index node, double force) const { return force_weights_[node] * force * force; }
  /// Over the nodes of all ranks.
  template <class Visit>
  double sum(const Visit& visit) const;

  const WaveEquation& equation_;
  const Partition& partition_;
  double weight_, accuracy_, shift_;
  /// The diagonal of M (1 + a·step/2).
  Array inertia_;
  Array force_weights_;
  StepPreconditioner preconditioner_;
  Table source_, boundary_value_, boundary_flux_;
  NewtonResult newton_;

  Array* acceleration_ = nullptr;
  /// The residual is linear_part_ + M f(displacement_); slope_ is ∂f/∂u, and then its part in the Jacobian.
  Array displacement_, linear_part_, residual_, slope_;
  Array correction_, linear_change_;
  Array preconditioned_, direction_, product_, stiff_product_;
};

} // namespace wavecert::fem
