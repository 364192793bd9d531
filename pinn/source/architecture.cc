#include "architecture.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

namespace wavecert::pinn {

using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Architecture::Architecture(const std::vector<Perceptron::Layer>& layers) {
  if (layers.empty() || layers.back().weights.rows() != 1)
    throw InputError("the network must end in a layer with one output, the value of u");
  Index inputs = layers.front().weights.cols();
  if (inputs < 2 || inputs > Index{max_dimension} + 1)
    throw InputError(fmt::format("the network has {} inputs; it needs 1 to {} space coordinates and the time", inputs,
                                 max_dimension));
  Index position = 0;
  for (const Perceptron::Layer& layer : layers) {
    const Index outputs = layer.weights.rows();
    if (outputs == 0 || layer.weights.cols() != inputs || layer.bias.size() != outputs)
      throw InputError(fmt::format("layer {} of the network has a {} x {} matrix and {} biases, but receives {} values",
                                   layers_.size() + 1, outputs, layer.weights.cols(), layer.bias.size(), inputs));
    layers_.push_back({inputs, outputs, position, position + inputs * outputs, layer.activation});
    position += (inputs + 1) * outputs;
    inputs = outputs;
  }
}

Index Architecture::width() const {
  Index widest = 0;
  for (const Layer& layer : layers_)
    widest = std::max(widest, layer.inputs);
  return widest;
}

Index Architecture::neurons() const {
  Index sum = 0;
  for (const Layer& layer : layers_)
    sum += layer.outputs;
  return sum;
}

Vector Architecture::flatten(const std::vector<Perceptron::Layer>& layers) const {
  Vector parameters(size());
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    const Layer& layer = layers_[k];
    Eigen::Map<RowMajorMatrix>(parameters.data() + layer.weights, layer.outputs, layer.inputs) = layers[k].weights;
    parameters.segment(layer.bias, layer.outputs) = layers[k].bias;
  }
  return parameters;
}

std::vector<Perceptron::Layer> Architecture::unflatten(const double* parameters) const {
  std::vector<Perceptron::Layer> layers;
  layers.reserve(layers_.size());
  for (const Layer& layer : layers_)
    layers.push_back({Eigen::Map<const RowMajorMatrix>(parameters + layer.weights, layer.outputs, layer.inputs),
                      Eigen::Map<const Vector>(parameters + layer.bias, layer.outputs), layer.activation});
  return layers;
}

} // namespace wavecert::pinn
