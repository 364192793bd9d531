#pragma once

#include <wavecert/compare/norms.h>
#include <wavecert/pinn/training.h>

namespace wavecert::compare {

/// What the theorems of Lorenz, Bacho and Kutyniok are evaluated from.
struct TheoremInputs {
  const Problem& problem;
  const pinn::Network& network;
  const Residuals& residuals;
  const Field* solution = nullptr;                 ///< the reference or a closed form, if there is one
  const ErrorNorms* error = nullptr;               ///< against `solution`
  const pinn::TrainingSummary* training = nullptr; ///< null for an imported network
};

/// The status of each is `unchecked` or `not_applicable`.
struct TheoremBounds {
  Bound theorem_4_6, theorem_4_8, theorem_4_8_measured;
};

TheoremBounds theorem_bounds(const TheoremInputs& inputs, const Monitor& monitor = {});

} // namespace wavecert::compare
