#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/training_options.h>

namespace wavecert::pinn {

/// v = offset + factor · N(x,t) with a plain multilayer network N, as values. Input scaling is part of the first layer.
struct Perceptron {
  struct Layer {
    Eigen::MatrixXd weights; ///< outputs × inputs
    Eigen::VectorXd bias;
    std::optional<Activation> activation; ///< none on the last layer
  };

  std::vector<Layer> layers;
  Formula offset = 0.0;
  Formula factor = 1.0;
};

/// The approximation that is verified.
class Network : public Field {
public:
  /// The weights, if the network has that form. Lemma B.2 needs them.
  virtual const Perceptron* perceptron() const { return nullptr; }

  /// What keeps the network from being C², such as "ReLU". No bound from residuals applies to such a network.
  virtual std::optional<std::string> kink() const { return std::nullopt; }
};

std::shared_ptr<const Network> make_network(Perceptron perceptron);

/// The activation as a formula in u.
Formula activation_formula(Activation activation);

} // namespace wavecert::pinn
