#include "words.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/training_options.h>

namespace wavecert {
namespace {

/// A choice that does not take ReLU or ELU for a misspelt GELU, which would verify another network.
Section::Key activation_key(std::optional<Activation>& activation) {
  Section plain("");
  plain.choice<std::optional<Activation>>("Activation", activation,
                                          {{"auto", std::nullopt},
                                           {"tanh", Activation::tanh},
                                           {"sin", Activation::sin},
                                           {"sigmoid", Activation::sigmoid},
                                           {"silu", Activation::silu},
                                           {"gelu", Activation::gelu},
                                           {"softplus", Activation::softplus}},
                                          "With auto, training takes tanh if Hidden layers is set or the data are "
                                          "rough, and otherwise sin. A torch.save file does not record "
                                          "its activation, so it must be named here.");
  Section::Key key = plain.keys().front();
  key.read = [read = key.read](const std::string& given) {
    const std::string name = folded(given);
    if (name != "gelu" && name.ends_with("elu"))
      throw InputError("'" + given.substr(0, 40) +
                       "' has a kink, so no bound from residuals applies to it. To measure the error of such a "
                       "network, export it to ONNX.");
    read(name == "swish" ? "silu" : given);
  };
  return key;
}

} // namespace

void declare(Section& section, NetworkOptions& options) {
  section.counts("Hidden layers", options.hidden_layers, 1, 4096,
                 "The width of each hidden layer, such as 80, 80. With auto, the network grows as it trains.");
  section.key(activation_key(options.activation));
  section.text("Input order", options.input_order,
               "The order of an imported network's inputs, such as t, x. If empty: x, y, z, then t.");
}

void declare(Section& section, TrainingOptions& options) {
  section.choice<Optimizer>(
      "Optimizer", options.optimizer,
      {{"gauss-newton", Optimizer::gauss_newton}, {"lbfgs", Optimizer::lbfgs}, {"adam", Optimizer::adam}},
      "The method that minimises the residuals.");
  section.choice<std::optional<Constraints>>(
      "Constraints", options.constraints,
      {{"auto", std::nullopt}, {"exact", Constraints::exact}, {"soft", Constraints::soft}},
      "Whether the initial and boundary data are built into the network, or are terms of the loss.");
  section.choice<Quadrature>("Quadrature", options.quadrature,
                             {{"gauss", Quadrature::gauss}, {"midpoint", Quadrature::midpoint}},
                             "The rule that gives the training points and their weights.");
  section.count(
      "Points per axis", options.points_per_axis, 1, 100000,
      "Training points along each axis and in time. With auto, their number follows the network and the residual.");
  section.count("Iterations", options.iterations, 0, 100000000,
                "The most steps of the optimiser. If set, it replaces the automatic Tolerance and Work limit.");
  section.count("Seed", options.seed, 0, 4294967295U, "Seeds the initial weights.");
  section.number("Time limit", options.time_limit, 0, 1e9,
                 "Seconds after which training stops. A run that is cut off in this way is not reproducible.");
  section.number("Target error", options.target_error, 0, 1e300,
                 "Training stops once the energy bound on the H1(0,T;L2) error is under this.");
  section.number("Tolerance", options.tolerance, 0, 1,
                 "Training stops once the residual on unseen points, relative to the size of u_tt, is under this.");
  section.number(
      "Work limit", options.work_limit, 0, 1e12,
      "Training stops after this many 10^12 floating-point operations. Unlike Time limit, it is reproducible.");
  section.number("Learning rate", options.learning_rate, 1e-12, 1e3, "The step size of Adam.");
}

} // namespace wavecert
