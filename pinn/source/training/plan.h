#pragma once

#include "training/residuals.h"

#include <wavecert/pinn/network.h>

namespace wavecert::pinn::fitting {

/// What is fixed before the first iteration.
struct Plan {
  Plan(const Problem& given_problem, const NetworkOptions& given_network, const TrainingOptions& given_options);

  const Problem& problem;
  const NetworkOptions& network;
  const TrainingOptions& options;
  Scales scales;
  Ansatz ansatz;
  ResidualWeights weights;
  Activation activation;
  bool has_fronts;  ///< the solution has a kink, or a jump in its second derivatives
  std::string note; ///< why the constraints are not all exact, if the user did not ask for that

  bool is_gauss_newton() const { return options.optimizer == Optimizer::gauss_newton; }
  std::vector<unsigned> first_widths() const;
  /// The number of weights and biases.
  Index size_of(const std::vector<unsigned>& widths) const;

  /// The training points: the user's rule, or else about `points` interior ones.
  Sampling sampling(Index points) const;
  /// The number of interior points in that rule, taking the domain for a box.
  double interior_points(Index points) const;
  /// Other points, on which the residual is only watched.
  Sampling unseen_sampling(Index points) const;

  /// Throws InputError, saying what to change, if a network or a rule is over the limits or cannot fit in memory.
  void check_size(const std::vector<unsigned>& widths, Index points) const;

private:
  /// The bytes that one rank needs.
  double memory_for(const std::vector<unsigned>& widths, Index points) const;
};

} // namespace wavecert::pinn::fitting
