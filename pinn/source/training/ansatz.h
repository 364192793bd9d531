#pragma once

#include "training/scales.h"

#include <wavecert/params/training_options.h>

namespace wavecert::pinn::fitting {

/// The form v = offset + factor · N, and the conditions that it meets for every N.
struct Ansatz {
  Formula offset = 0.0, factor = 1.0;
  bool meets_initial = false, meets_dirichlet = false;
};

/// With exact constraints, builds in the initial data, and the Dirichlet data where the shape allows it.
Ansatz make_ansatz(const Problem& problem, const Scales& scales, Constraints constraints);

} // namespace wavecert::pinn::fitting
