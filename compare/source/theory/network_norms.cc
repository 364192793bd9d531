#include "theory/network_norms.h"

#include "sampling.h"

namespace wavecert::compare::paper {
namespace {

void include_activation(Architecture& architecture, Activation activation) {
  architecture.is_bounded &=
      activation == Activation::tanh || activation == Activation::sin || activation == Activation::sigmoid;
  // Every activation's derivatives take their extremes in this range.
  const Array arguments = Array::LinSpaced(8193, -4, 4);
  const Points nowhere = Points::Zero(arguments.size(), 2);
  Formula derivative = pinn::activation_formula(activation);
  auto& norms = architecture.activation_norms;
  for (unsigned n = 1; n <= highest_order; ++n) {
    derivative = derivative.derivative(Variable::u);
    norms[n] = std::max({supremum(derivative.evaluate(nowhere, arguments)), norms[n], norms[n - 1]});
  }
}

/// Bounds |N| for any activation, since each has |σ(z)| ≤ 1 + |z|.
Magnitude value_bound(const pinn::Perceptron& perceptron, const Problem& problem) {
  Magnitude bound = std::max(supremum(space_time_lower(problem)), supremum(space_time_upper(problem)));
  for (const auto& layer : perceptron.layers)
    bound = bound * supremum(layer.weights.array().abs().rowwise().sum()) + supremum(layer.bias.array()) + 1;
  return bound;
}

} // namespace

Architecture architecture_of(const pinn::Perceptron& perceptron) {
  Architecture architecture;
  architecture.dimension = perceptron.layers.at(0).weights.cols() - 1;
  architecture.depth = perceptron.layers.size();
  architecture.width = architecture.dimension + 1;
  Magnitude weight = 1;
  std::set<Activation> activations;
  for (const auto& layer : perceptron.layers) {
    architecture.width = std::max<double>(architecture.width, layer.weights.rows());
    weight = larger(weight, larger(Magnitude(supremum(layer.weights.array())), supremum(layer.bias.array())));
    if (layer.activation)
      activations.insert(*layer.activation);
  }
  architecture.weight = weight.value();
  const auto& layers = perceptron.layers;
  architecture.is_bounded = layers.size() >= 2 && layers[layers.size() - 2].activation && !layers.back().activation;
  for (const Activation activation : activations)
    include_activation(architecture, activation);
  return architecture;
}

Architecture architecture_of(unsigned dimension, const std::vector<unsigned>& hidden_layers, Activation activation,
                             double weight) {
  Architecture architecture{dimension, hidden_layers.size() + 1.0, dimension + 1.0, weight};
  for (const unsigned width : hidden_layers)
    architecture.width = std::max<double>(architecture.width, width);
  include_activation(architecture, activation);
  return architecture;
}

Magnitude lemma_b2(const Architecture& architecture, unsigned n) {
  const Magnitude layer = Magnitude::exp(2) * Magnitude(n).pow(4) * Magnitude(architecture.width).pow(3) *
                          Magnitude(architecture.weight).pow(n) * architecture.activation_norms.at(n);
  return Magnitude(16).pow(architecture.depth) * Magnitude(architecture.dimension + 1).pow(2 * n) *
         layer.pow(n * architecture.depth);
}

std::optional<Magnitude> lemma_b3(const Architecture& architecture) {
  if (!architecture.is_bounded)
    return std::nullopt;
  return Magnitude(architecture.weight) * (architecture.width + 1);
}

NormBounds network_norm_bounds(const pinn::Perceptron& perceptron, const Problem& problem) {
  const Architecture architecture = architecture_of(perceptron);
  const Magnitude values = lemma_b3(architecture).value_or(value_bound(perceptron, problem));
  const Array offset = smooth_norms(perceptron.offset, problem, highest_order);
  const Array factor = smooth_norms(perceptron.factor, problem, highest_order);
  NormBounds bounds;
  for (unsigned n = 1; n <= highest_order; ++n) {
    const double leibniz = perceptron.factor.constant() ? 1 : std::pow(2, n);
    bounds[n] = offset[n] + leibniz * factor[n] * larger(lemma_b2(architecture, n), values);
  }
  return bounds;
}

} // namespace wavecert::compare::paper
