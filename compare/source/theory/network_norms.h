#pragma once

#include "theory/magnitude.h"

#include <wavecert/params/problem.h>
#include <wavecert/pinn/network.h>

namespace wavecert::compare::paper {

/// The theorems need derivatives of the network up to this order.
constexpr unsigned highest_order = 4;

/// Entry n belongs to the Cⁿ norm.
using NormBounds = std::array<Magnitude, highest_order + 1>;

/// The class Θ_{L,W,R} of networks, with its activation σ.
struct Architecture {
  unsigned dimension = 1; ///< of space
  double depth = 0;       ///< L: the hidden layers plus one
  double width = 0;       ///< W: of the widest layer, the input included
  double weight = 1;      ///< R ≥ 1: bounds every weight and bias
  /// Entry n ≥ 1 bounds 1 and the derivatives of σ of the orders 1 to n.
  std::array<double, highest_order + 1> activation_norms{1, 1, 1, 1, 1};
  bool is_bounded = true; ///< |σ| ≤ 1
};

Architecture architecture_of(const pinn::Perceptron& perceptron);
Architecture architecture_of(unsigned dimension, const std::vector<unsigned>& hidden_layers, Activation activation,
                             double weight);

/// Lemma B.2: bounds the partial derivatives of the orders 1 to n.
Magnitude lemma_b2(const Architecture& architecture, unsigned n);

/// Lemma B.3: bounds the values, if the activation is bounded.
std::optional<Magnitude> lemma_b3(const Architecture& architecture);

/// Bounds on the Cⁿ norms of offset + factor · N, for n ≥ 1.
NormBounds network_norm_bounds(const pinn::Perceptron& perceptron, const Problem& problem);

} // namespace wavecert::compare::paper
