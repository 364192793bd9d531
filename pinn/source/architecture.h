#pragma once

#include <wavecert/pinn/network.h>

namespace wavecert::pinn {

using Vector = Eigen::VectorXd;

/// Where the weights of a multilayer network lie in one flat vector: for each layer its matrix, row by row, then its
/// bias. This is the order of LibTorch's parameters().
class Architecture {
public:
  struct Layer {
    Index inputs = 0, outputs = 0;
    Index weights = 0, bias = 0; ///< positions in the flat vector
    std::optional<Activation> activation;
  };

  /// Throws InputError unless the layers lead from 2 to 6 inputs to one output.
  explicit Architecture(const std::vector<Perceptron::Layer>& layers);

  const std::vector<Layer>& layers() const { return layers_; }
  Index inputs() const { return layers_.front().inputs; }
  /// The number of weights and biases.
  Index size() const { return layers_.back().bias + 1; }
  /// The most inputs or outputs of any layer.
  Index width() const;
  /// The sum of the layers' outputs.
  Index neurons() const;

  Vector flatten(const std::vector<Perceptron::Layer>& layers) const;
  std::vector<Perceptron::Layer> unflatten(const double* parameters) const;

private:
  std::vector<Layer> layers_;
};

} // namespace wavecert::pinn
