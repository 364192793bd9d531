#include "norms/neurons.h"

#include "sampling.h"

#include <wavecert/params/program.h>
#include <wavecert/pinn/network.h>

namespace wavecert::compare::norms {
namespace {

/// For each input, how fast the steepest neuron's argument changes with it, at points scattered over the box.
Array steepest_neurons(const pinn::Perceptron& perceptron, const Array& lower, const Array& sides) {
  constexpr Index count = 256;
  const Index inputs = sides.size();
  const Table unit = scattered_points(count, inputs);
  Eigen::MatrixXd values(inputs, count);
  std::vector<Eigen::MatrixXd> slopes(inputs, Eigen::MatrixXd::Zero(inputs, count));
  for (Index i = 0; i < inputs; ++i) {
    values.row(i) = lower[i] + sides[i] * unit.col(i);
    slopes[i].row(i).setOnes();
  }
  Array steepest = Array::Zero(inputs);
  for (const auto& layer : perceptron.layers) {
    if (!layer.activation)
      break;
    values = (layer.weights * values).colwise() + layer.bias;
    const Formula activation = pinn::activation_formula(*layer.activation);
    const Table activated = Program({activation, activation.derivative(Variable::u)})
                                .evaluate(Points::Zero(values.size(), 1), values.reshaped());
    values.reshaped() = activated.col(0);
    for (Index i = 0; i < inputs; ++i) {
      slopes[i] = layer.weights * slopes[i];
      steepest[i] = std::max(steepest[i], slopes[i].cwiseAbs().maxCoeff());
      slopes[i].reshaped().array() *= activated.col(1);
    }
  }
  return steepest;
}

} // namespace

Array points_for_neurons(const Problem& problem, const Field& field) {
  const auto* network = dynamic_cast<const pinn::Network*>(&field);
  if (!network || !network->perceptron())
    return Array::Zero(problem.dimension() + 1);
  const Array lower = space_time_lower(problem), sides = space_time_upper(problem) - lower;
  // A sigmoid's tail is still visible where its argument is 4, so the points may be 8 apart in it.
  const Array counts = steepest_neurons(*network->perceptron(), lower, sides) * sides / 4;
  return counts.isFinite().select(counts, 0);
}

} // namespace wavecert::compare::norms
