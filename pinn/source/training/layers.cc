#include "training/layers.h"

#include <wavecert/params/errors.h>

#include <numbers>
#include <random>

namespace wavecert::pinn::fitting {
namespace {

using std::numbers::pi;

/// The standard's distributions differ between libraries, and its engines do not.
class Draws {
public:
  Draws(unsigned seed, const std::vector<unsigned>& widths) {
    std::seed_seq sequence{seed, widths.front()};
    engine_.seed(sequence);
  }

  double between_minus_one_and_one() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-51 - 1; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(std::abs(between_minus_one_and_one())));
    return radius * std::cos(pi * between_minus_one_and_one());
  }

private:
  std::mt19937_64 engine_;
};

Perceptron::Layer random_layer(Index inputs, Index outputs, std::optional<Activation> activation, double gain,
                               double bias_range, Draws& draws) {
  Perceptron::Layer layer{Eigen::MatrixXd(outputs, inputs), Vector(outputs), activation};
  for (double& weight : layer.weights.reshaped())
    weight = gain * draws.normal();
  for (double& bias : layer.bias)
    bias = bias_range * draws.between_minus_one_and_one();
  return layer;
}

Perceptron::Layer first_layer(const Plan& plan, Index width, Activation activation, double boost, Draws& draws) {
  const std::set<unsigned>& periodic = plan.problem.periodic_directions;
  if (width < 2 * std::ssize(periodic))
    throw InputError("Network/Hidden layers: the first layer needs two neurons for each periodic direction");
  const bool is_sine = activation == Activation::sin || !periodic.empty();
  const Array spread = boost * (0.5 + 0.55 * plan.scales.phases) * (is_sine ? 1 : 0.5);
  Perceptron::Layer layer = random_layer(spread.size(), width, is_sine ? Activation::sin : activation, 1,
                                         is_sine ? pi : 0.5 * spread.maxCoeff(), draws);
  layer.weights *= spread.matrix().asDiagonal();
  for (const unsigned axis : periodic)
    layer.weights.col(axis) = pi * (layer.weights.col(axis) / pi).array().round();
  // Each neuron starts as a plane wave that travels at the wave speed.
  const Index time = spread.size() - 1;
  const Array& half_sides = plan.scales.half_sides;
  for (Index wave = 0; wave < width; ++wave) {
    const double number = (layer.weights.row(wave).transpose().array() / half_sides).head(time).matrix().norm();
    if (number > 0)
      layer.weights(wave, time) = (wave % 2 == 0 ? 1 : -1) * plan.scales.speed * number * half_sides[time];
  }
  // A sine and a cosine of the lowest harmonic let the later layers make every periodic function.
  Index neuron = 0;
  for (const unsigned axis : periodic)
    for (const double phase : {0.0, pi / 2}) {
      layer.weights.row(neuron).setZero();
      layer.weights(neuron, axis) = pi;
      layer.bias[neuron++] = phase;
    }
  return layer;
}

/// `boost` scales the weights of the hidden layers, and so the frequencies that their neurons start with.
Layers random_layers(const Plan& plan, const std::vector<unsigned>& widths, double boost) {
  const Activation activation = plan.activation;
  const bool is_sine = activation == Activation::sin;
  Draws draws(plan.options.seed, widths);
  Layers layers = {first_layer(plan, widths.front(), activation, boost, draws)};
  for (std::size_t k = 1; k < widths.size(); ++k)
    layers.push_back(random_layer(widths[k - 1], widths[k], activation, boost * 1.4 / std::sqrt(widths[k - 1]),
                                  is_sine ? pi : 0.2, draws));
  layers.push_back(random_layer(widths.back(), 1, std::nullopt, 0.1 / std::sqrt(widths.back()), 0, draws));
  return layers;
}

} // namespace

Layers initial_layers(const Plan& plan, const std::vector<unsigned>& widths) {
  return random_layers(plan, widths, 1);
}

Layers widened_layers(const Plan& plan, const Layers& layers, const std::vector<unsigned>& widths) {
  // What a smaller network has left over varies faster than the solution, so the new neurons do too.
  Layers wide = random_layers(plan, widths, 1.5);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Perceptron::Layer& old = layers[k];
    wide[k].weights.topRows(old.weights.rows()).setZero();
    wide[k].weights.topLeftCorner(old.weights.rows(), old.weights.cols()) = old.weights;
    wide[k].bias.head(old.bias.size()) = old.bias;
  }
  return wide;
}

std::vector<Index> frozen_parameters(const Plan& plan, const Architecture& architecture) {
  std::vector<Index> frozen;
  for (Index neuron = 0; neuron < architecture.layers().front().outputs; ++neuron)
    for (const unsigned axis : plan.problem.periodic_directions)
      frozen.push_back(neuron * architecture.inputs() + axis);
  return frozen;
}

Perceptron finished_perceptron(const Plan& plan, Layers layers) {
  Perceptron::Layer& first = layers.front();
  first.weights *= plan.scales.half_sides.inverse().matrix().asDiagonal();
  first.bias -= first.weights * plan.scales.center.matrix();
  const std::optional<double> amplitude = plan.ansatz.factor.constant();
  if (!amplitude)
    return {std::move(layers), plan.ansatz.offset, plan.ansatz.factor};
  layers.back().weights *= *amplitude;
  layers.back().bias *= *amplitude;
  return {std::move(layers), plan.ansatz.offset, 1.0};
}

} // namespace wavecert::pinn::fitting
