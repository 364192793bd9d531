#pragma once

#include "training/loss.h"

#include <deque>

namespace wavecert::pinn::fitting {

/// All that an optimiser carries from one step to the next, and so all that a checkpoint needs of it.
struct OptimizerMemory {
  double damping = 0; ///< Gauss–Newton's λ; 0 before the first step
  double loss = 0;    ///< at the current parameters, if `gradient` is not empty
  Vector gradient;
  /// L-BFGS: pairs of a step and the change of the gradient over it, oldest first. Adam: its two moments.
  std::deque<Vector> vectors;
};

/// Improves the parameters and returns the new loss, or leaves them and returns nothing if it finds no better ones.
/// Iterations count from 1. Throws ComputationError if the loss or its derivatives are not finite where it starts.
using Stepper = std::function<std::optional<double>(Loss& loss, Eigen::Ref<Vector> parameters, OptimizerMemory& memory,
                                                    unsigned iteration)>;

Stepper gauss_newton_stepper();
Stepper lbfgs_stepper();
Stepper adam_stepper(double learning_rate);

/// Throws that ComputationError unless `value` is finite.
void require_finite(double value, unsigned iteration);

} // namespace wavecert::pinn::fitting
