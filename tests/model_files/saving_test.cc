#include "model_support.h"

#include <random>

namespace wavecert::testing {
namespace {

pinn::Perceptron random_perceptron(unsigned dimension, const std::vector<Activation>& activations) {
  std::mt19937 generator(dimension);
  const auto draw = [&] { return std::ldexp(static_cast<double>(generator()), -31) - 1; };
  pinn::Perceptron perceptron;
  Index inputs = dimension + 1;
  for (std::size_t k = 0; k <= activations.size(); ++k) {
    const Index outputs = k < activations.size() ? 5 : 1;
    perceptron.layers.push_back({Eigen::MatrixXd::NullaryExpr(outputs, inputs, draw),
                                 Eigen::VectorXd::NullaryExpr(outputs, draw),
                                 k < activations.size() ? std::optional(activations[k]) : std::nullopt});
    inputs = outputs;
  }
  return perceptron;
}

const std::vector all_activations{Activation::tanh, Activation::sin,  Activation::sigmoid,
                                  Activation::silu, Activation::gelu, Activation::softplus};

/// Every activation, and every function that a formula can hold.
pinn::Perceptron perceptron_with_everything() {
  pinn::Perceptron perceptron = random_perceptron(2, all_activations);
  perceptron.offset = Formula::parse("cos(3*x) - tan(y) + asin(x/2) * acos(t/2) + atan(9*y - 4) + sinh(x) / cosh(t) + "
                                     "asinh(y - 2) + erf(14*x - 7) + log(2 + t) * sqrt(1 + y) + exp(-x) * tanh(y) + "
                                     "abs(x - 0.5)^3 * (x - 0.5) + (1 + t)^-1.5");
  perceptron.factor = Formula::parse("t^2 * x * (1 - x) * sin(pi * y)");
  return perceptron;
}

TEST(Saving, APlainNetworkComesBackWithItsWeights) {
  const ScratchFolder folder;
  for (unsigned dimension = 1; dimension <= max_dimension; ++dimension) {
    const Activation activation = dimension == 5 ? Activation::softplus : all_activations[dimension - 1];
    const pinn::Perceptron saved = random_perceptron(dimension, {activation, activation});
    pinn::save_onnx(saved, folder / "model.onnx");
    const auto network = pinn::load_model(folder / "model.onnx", dimension);
    const pinn::Perceptron* loaded = network->perceptron();
    ASSERT_NE(loaded, nullptr);
    ASSERT_EQ(loaded->layers.size(), 3U);
    for (std::size_t k = 0; k < 3; ++k) {
      EXPECT_TRUE(loaded->layers[k].weights == saved.layers[k].weights);
      EXPECT_TRUE(loaded->layers[k].bias == saved.layers[k].bias);
      EXPECT_EQ(loaded->layers[k].activation, saved.layers[k].activation);
    }
    EXPECT_TRUE(loaded->offset.is_zero());
    EXPECT_EQ(loaded->factor.constant(), 1.0);
  }
}

TEST(Saving, EveryActivationAndFunctionComesBack) {
  const ScratchFolder folder;
  const pinn::Perceptron saved = perceptron_with_everything();
  pinn::save_onnx(saved, folder / "model.onnx");
  const Points points = random_points(unit_square(), 100);
  const Table expected = jet_table(*pinn::make_network(saved), points);

  const auto in_domain = pinn::load_model(folder / "model.onnx", unit_square());
  EXPECT_NE(in_domain->perceptron(), nullptr);
  EXPECT_EQ(in_domain->kink(), std::nullopt);
  EXPECT_LT(relative_difference(jet_table(*in_domain, points), expected), 1e-14);

  const auto anywhere = pinn::load_model(folder / "model.onnx", 2);
  EXPECT_NE(anywhere->kink(), std::nullopt);
  EXPECT_LT(relative_difference(jet_table(*anywhere, points), expected), 1e-14);
}

TEST(Saving, TheFunctionsThatAFileDefinesForOtherRuntimesAreAccurate) {
  const ScratchFolder folder;
  const pinn::Perceptron saved = perceptron_with_everything();
  pinn::save_onnx(saved, folder / "model.onnx");
  // In another domain they are no longer taken for the standard operators, and are evaluated as written.
  std::string bytes = bytes_of(folder / "model.onnx");
  for (std::size_t at = 0; (at = bytes.find("wavecert")) != std::string::npos;)
    bytes[at] = 'W';
  write_file(folder / "model.onnx", bytes);
  const auto network = pinn::load_model(folder / "model.onnx", unit_square());
  EXPECT_EQ(network->perceptron(), nullptr);
  const Points points = random_points(unit_square(), 500);
  EXPECT_LT(relative_difference(network->evaluate(points, JetOrder::velocity).value,
                                pinn::make_network(saved)->evaluate(points, JetOrder::velocity).value),
            1e-14);
}

TEST(Saving, AKinkInTheOffsetIsNamed) {
  const ScratchFolder folder;
  pinn::Perceptron saved = random_perceptron(2, {Activation::tanh});
  for (const auto& [offset, name] : {std::pair{"abs(x - 0.3)", "Abs"}, {"1 / (y - 0.3)", "Div"}, {"t^1.5", "Pow"}}) {
    saved.offset = Formula::parse(offset);
    pinn::save_onnx(saved, folder / "model.onnx");
    EXPECT_THAT(pinn::load_model(folder / "model.onnx", unit_square())->kink().value_or(""),
                ::testing::HasSubstr(name));
  }
}

TEST(Saving, TheSampleOfFormat1StillOpens) {
  const auto network = pinn::load_model(source_path("tests/data/saved_format_1.onnx"), unit_square());
  const Points points = random_points(unit_square(), 20);
  EXPECT_NE(network->perceptron(), nullptr);
  EXPECT_LT(relative_difference(jet_table(*network, points),
                                jet_table(*pinn::make_network(perceptron_with_everything()), points)),
            1e-14);
}

} // namespace
} // namespace wavecert::testing
