// The code for a card against the CPU's. It always runs on the host, and also on a card where there is one.
#include "fixtures.h"
#include "training/layers.h"
#include "training/loss.h"

#include <wavecert/params/ranks.h>

namespace wavecert::testing {
namespace {

using pinn::Device;

class OnDevice : public ::testing::TestWithParam<Device> {
protected:
  void SetUp() override {
    try {
      pinn::require_device(GetParam());
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  void expect_same_loss(const Parameters& given, const std::vector<Index>& widths, Activation activation,
                        Index points) const {
    namespace fitting = pinn::fitting;
    const Problem& problem = given.problem;
    const fitting::Plan plan(problem, given.network, given.training);
    const auto layers = random_perceptron_layers(problem.dimension(), widths, activation, 7);
    const pinn::Architecture architecture(layers);
    const pinn::Vector parameters = architecture.flatten(layers);
    const auto loss_on = [&](Device device) {
      return fitting::Loss(
          architecture, {0, 2}, problem.nonlinearity,
          fitting::make_residuals(problem, plan.scales, plan.ansatz, plan.weights, plan.sampling(points)), device);
    };
    fitting::Loss cpu = loss_on(Device::cpu), device = loss_on(GetParam());

    constexpr double rounding = 1e-12;
    pinn::Vector expected, actual;
    const double loss = cpu.evaluate(parameters, expected);
    EXPECT_NEAR(device.evaluate(parameters, actual) / loss, 1, rounding);
    EXPECT_TRUE(actual.isApprox(expected, rounding));

    const pinn::Vector y = pinn::Vector::Random(expected.size());
    EXPECT_TRUE(device.pull_back(parameters, y).isApprox(cpu.pull_back(parameters, y), rounding));

    cpu.gradient(parameters, expected);
    EXPECT_NEAR(device.gradient(parameters, actual) / loss, 1, rounding);
    EXPECT_TRUE(actual.isApprox(expected, rounding));
    EXPECT_TRUE(actual[0] == 0 && actual[1] != 0 && actual[2] == 0);

    Eigen::MatrixXd expected_gram, gram;
    cpu.normal_equations(parameters, expected_gram, expected);
    EXPECT_NEAR(device.normal_equations(parameters, gram, actual) / loss, 1, rounding);
    EXPECT_TRUE(actual.isApprox(expected, rounding));
    for (Eigen::MatrixXd* matrix : {&gram, &expected_gram})
      matrix->triangularView<Eigen::StrictlyUpper>().setZero();
    EXPECT_TRUE(gram.isApprox(expected_gram, rounding));
    EXPECT_EQ(device.take_cost().operations, cpu.take_cost().operations);
  }
};

TEST_P(OnDevice, TheLossIsTheCpusForEveryActivationDimensionAndConstraint) {
  const std::vector<Parameters> cases = {
      shipped_case("sine_gordon_1d"), shipped_case("paper"), shipped_case("disc"), shipped_case("cubic_3d"),
      parameters_with({"Dimension=5", "Lower corner=0,0,0,0,0", "Upper corner=1,1,1,1,2", "Wave speed=1+x1*x2/4",
                       "Nonlinearity=x3*u^3", "Initial displacement=cos(x1)", "Boundary value=cos(x1+t)",
                       "Neumann boundaries=2", "Boundary flux=x1*t"})};
  int turn = 0;
  for (Parameters given : cases)
    for (const Constraints constraints : {Constraints::soft, Constraints::exact}) {
      SCOPED_TRACE(++turn);
      given.training.constraints = constraints;
      std::vector<Index> widths = {turn + 2, 9, 5};
      widths.resize(1 + turn % 3);
      expect_same_loss(given, widths, static_cast<Activation>(turn % 6), 300);
    }
}

TEST_P(OnDevice, TheLossIsTheCpusOverSeveralChunksAndStrips) {
  // A card's chunks are a thousand times the host's.
  expect_same_loss(shipped_case("cubic_2d", {"Training/Constraints=soft"}), {20, 24}, Activation::tanh,
                   GetParam() == Device::cuda ? 500000 : 2000);
}

TEST_P(OnDevice, TheLossIsTheCpusOnARankThatHasNoRowsOfSomeTerms) {
  const RankScope scope({0, 40});
  expect_same_loss(shipped_case("sine_gordon_1d", {"Training/Constraints=soft", "Training/Points per axis=8"}), {4},
                   Activation::sin, 0);
}

TEST_P(OnDevice, TrainingConverges) {
  const Parameters parameters = shipped_case("paper", {"Training/Iterations=12"});
  const pinn::TrainedNetwork trained = train_with(parameters, {.device = GetParam()});
  EXPECT_LT(sampled_error(parameters, *trained.network).relative_h1, 1e-3);
  // The device was really used: its sums round differently.
  EXPECT_NE(fingerprint(parameters.problem, trained), fingerprint(parameters.problem, train_with(parameters)));
}

INSTANTIATE_TEST_SUITE_P(Host, OnDevice, ::testing::Values(Device::emulated_cuda));
INSTANTIATE_TEST_SUITE_P(Card, OnDevice, ::testing::Values(Device::cuda));

TEST(Training, RefusesCudaWithoutACard) {
  if (pinn::fitting::cuda_obstacle().empty())
    GTEST_SKIP() << "there is a card";
  EXPECT_THAT([] { train_with(shipped_case("paper"), {.device = Device::cuda}); },
              fails_with<InputError>("CUDA", "device cpu"));
}

} // namespace
} // namespace wavecert::testing
