#include "fixtures.h"
#include "training/sampling.h"
#include "training/symmetric.h"

#include <hwy/targets.h>

namespace wavecert::testing {
namespace {

TEST(Activations, MatchTheirFormulasFarFromZeroAndPassNanOn) {
  Points points = Points::Zero(8, 2);
  points.col(0) << -1e6, -600, -30, 0, 1e-9, 30, 600, std::nan("");
  for (const Activation activation : {Activation::tanh, Activation::sin, Activation::sigmoid, Activation::silu,
                                      Activation::gelu, Activation::softplus}) {
    const auto network = pinn::make_network({{{Eigen::RowVector2d(1, 0), Eigen::VectorXd::Zero(1), activation}}});
    const Array actual = network->evaluate(points, JetOrder::velocity).value;
    const Array expected = pinn::activation_formula(activation).evaluate(points, points.col(0));
    EXPECT_TRUE(((actual - expected).abs() <= 1e-14 * (1 + expected.abs())).head(7).all()) << actual;
    EXPECT_TRUE(std::isnan(actual[7]));
  }
}

TEST(Activations, TanhIsRightToTheLastDigitsOnEveryInstructionSet) {
  Points points = Points::Zero(20000, 2);
  points.col(0) << Array::LinSpaced(10000, -21, 21), Array::LinSpaced(10000, -700, 1).exp();
  const Array expected = points.col(0).unaryExpr([](double z) { return std::tanh(z); });
  const auto network = pinn::make_network({{{Eigen::RowVector2d(1, 0), Eigen::VectorXd::Zero(1), Activation::tanh}}});
  for (const auto disabled : {HWY_SSE4, HWY_AVX3, HWY_AVX3 | HWY_AVX2}) {
    hwy::DisableTargets(disabled);
    EXPECT_LE((network->evaluate(points, JetOrder::velocity).value / expected - 1).abs().maxCoeff(), 1e-15);
  }
  hwy::DisableTargets(0);
}

TEST(Perceptron, IsRefusedIfItsLayersDoNotFit) {
  auto layers = random_perceptron_layers(2, {4, 5}, Activation::tanh, 0);
  layers.erase(layers.begin() + 1);
  EXPECT_THAT([&] { pinn::make_network({layers}); }, fails_with<InputError>("layer 2", "receives 4"));
}

TEST(Kernels, AgreeBetweenInstructionSets) {
  const Parameters parameters =
      shipped_case("cubic_2d", {"Network/Hidden layers=9,7", "Training/Iterations=3", "Training/Points per axis=8"});
  const std::vector<double> best = fingerprint(parameters.problem, train_with(parameters));
  for (const auto disabled : {HWY_AVX3, HWY_AVX3 | HWY_AVX2}) {
    hwy::DisableTargets(disabled);
    EXPECT_THAT(fingerprint(parameters.problem, train_with(parameters)),
                ::testing::Pointwise(::testing::DoubleNear(1e-9), best));
  }
  hwy::DisableTargets(0);
}

TEST(Cholesky, SolvesAndRefusesIndefiniteMatrices) {
  for (const Index size : {24, 72, 96, 312}) {
    const Eigen::MatrixXd root = Eigen::MatrixXd::Random(size, size / 2);
    const Eigen::MatrixXd gram = root.lazyProduct(root.transpose());
    const pinn::Vector solution = pinn::Vector::Random(size);
    pinn::fitting::Cholesky factors;
    ASSERT_TRUE(factors.factorize(gram.triangularView<Eigen::Lower>(), 0.5));
    EXPECT_TRUE(factors.solve(gram.lazyProduct(solution) + 0.5 * solution).isApprox(solution, 1e-11));
    EXPECT_FALSE(factors.factorize(gram, -0.5));
  }
}

TEST(Sampling, GivesThePapersPointCounts) {
  for (const auto& [per_axis, points] : {std::pair{"4", 144}, {"25", 18750}}) {
    const Parameters parameters =
        shipped_case("paper", {"Training/Constraints=soft", "Training/Quadrature=midpoint", "Training/Iterations=0",
                               std::string("Training/Points per axis=") + per_axis});
    EXPECT_EQ(train_with(parameters).summary.points, points);
  }
}

TEST(Sampling, IntegratesWithASelectionOfTheRule) {
  const auto set =
      pinn::fitting::training_points(shipped_case("power_2d").problem, {Quadrature::gauss, {60, 60, 60}, 4000})
          .interior;
  ASSERT_EQ(set.size(), 4000);
  const auto batch = set.batch(0, set.size());
  EXPECT_NEAR((batch.weights * Formula::parse("x*y^2*exp(t)").evaluate(batch.points)).sum(),
              2.0 / 3 * (std::exp(1) - 1), 5e-3);
}

} // namespace
} // namespace wavecert::testing
