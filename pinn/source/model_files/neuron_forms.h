#pragma once

#include "model_files/graph.h"

namespace wavecert::pinn::model_files {

/// A neuron as gain · σ(slope · base + shift) + lift, where the base is an earlier neuron or itself.
struct NeuronForm {
  enum class Core { identity, activation, erf };

  Index base = 0;
  Core core = Core::identity; ///< for the identity, slope is 1 and shift is 0
  Activation activation = Activation::tanh;
  double slope = 1, shift = 0, gain = 1, lift = 0;
};

/// The form of every neuron. Finds activations that exporters spell out, such as x · sigmoid(x), and those with scales
/// around them, such as sin(30 x).
std::vector<NeuronForm> neuron_forms(const Graph& graph);

} // namespace wavecert::pinn::model_files
