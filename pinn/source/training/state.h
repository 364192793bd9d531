#pragma once

#include "training/optimizers.h"

#include <wavecert/pinn/training.h>

namespace wavecert::pinn::fitting {

/// The size of the network, and the point set. Training runs through a sequence of these.
struct Stage {
  std::vector<unsigned> widths;
  Index points = 0;   ///< inside, unless the user fixed the rule
  unsigned start = 0; ///< the iterations that went before
  double horizon = 1; ///< the fraction of (0,T) that the points cover
};

/// With the plan and the parameters, all that decides how training goes on.
struct State {
  Stage stage;
  OptimizerMemory memory;
  bool is_stuck = false; ///< the optimiser found no better parameters in this stage
  unsigned evaluations = 0;
  double operations = 0;
  std::vector<TrainingStep> history; ///< entry k is iteration k

  unsigned iteration() const { return history.back().iteration; }
};

} // namespace wavecert::pinn::fitting
