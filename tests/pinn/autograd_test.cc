// The hand-written derivatives against LibTorch's autograd.
#include "fixtures.h"
#include "training/loss.h"

#include <wavecert/pinn/torch_network.h>

#include <torch/csrc/autograd/autograd.h>

namespace wavecert::testing {
namespace {

using torch::Tensor;
namespace fitting = pinn::fitting;

constexpr std::array all_activations = {Activation::tanh, Activation::sin,  Activation::sigmoid,
                                        Activation::silu, Activation::gelu, Activation::softplus};

void expect_same_jets(const Jets& actual, const Jets& expected) {
  const auto same = [](const Table& a, const Table& b) {
    return a.size() == b.size() && (a.size() == 0 || ((a - b).abs() <= 1e-12 * (1 + b.abs())).all());
  };
  EXPECT_TRUE(same(actual.value, expected.value));
  EXPECT_TRUE(same(actual.time, expected.time));
  EXPECT_TRUE(same(actual.gradient, expected.gradient));
  EXPECT_TRUE(same(actual.time_time, expected.time_time));
  EXPECT_TRUE(same(actual.space_space, expected.space_space));
  EXPECT_TRUE(same(actual.gradient_time, expected.gradient_time));
}

TEST(Jets, EqualAutogradsForEveryActivationDimensionAndOrder) {
  unsigned seed = 0;
  for (const Activation activation : all_activations)
    for (unsigned dimension = 1; dimension <= max_dimension; ++dimension) {
      std::vector<Index> widths = {++seed % 13 + 1, 8, seed % 7 + 17};
      widths.resize(seed % 4);
      const auto layers = random_perceptron_layers(dimension, widths, activation, seed);
      const auto fused = pinn::make_network({layers, Formula::parse("sin(x1*t)"), Formula::parse("t^2*exp(x1)")});
      const auto module = std::make_shared<pinn::PerceptronModule>(layers);
      const auto autograd = pinn::make_torch_network(
          [&](const Tensor& points) {
            const Tensor x = points.select(1, 0), t = points.select(1, dimension);
            return (x * t).sin() + t.pow(2) * x.exp() * module->forward(points).squeeze(1);
          },
          dimension);
      EXPECT_EQ(autograd->kink(), std::nullopt);
      const Points points = Points::Random(seed == 1 ? 2500 : 37, dimension + 1);
      for (const JetOrder order : {JetOrder::velocity, JetOrder::first, JetOrder::second, JetOrder::mixed}) {
        SCOPED_TRACE(::testing::Message() << "seed " << seed << ", order " << static_cast<int>(order));
        expect_same_jets(fused->evaluate(points, order), autograd->evaluate(points, order));
      }
    }
}

TEST(TorchNetwork, ReportsKinksAndRefusesWhatItCannotDifferentiate) {
  const auto wrap = [](const pinn::TorchFunction& function) { return pinn::make_torch_network(function, 1); };
  EXPECT_EQ(wrap([](const Tensor& p) { return p.relu().sum(1); })->kink(), "Relu");
  EXPECT_EQ(wrap([](const Tensor& p) { return p.square().pow(0.5).sum(1); })->kink(), "Pow");
  EXPECT_THAT([&] { wrap([](const Tensor& p) { return p; }); }, fails_with<InputError>("one float64 value"));
  EXPECT_THAT([&] { wrap([](const Tensor& p) { return p.sum(1).detach(); }); }, fails_with<InputError>("autograd"));
  EXPECT_THAT([&] { wrap([](const Tensor& p) {
                      return p.mm(at::ones({2, 1}));
                    }); },
              fails_with<InputError>("kFloat64"));
}

TEST(PerceptronModule, HasParametersThatAreViewsOfItsStorage) {
  const pinn::PerceptronModule module(random_perceptron_layers(1, {3}, Activation::tanh, 0));
  EXPECT_THAT(module.named_parameters().keys(), ::testing::ElementsAre("0.weight", "0.bias", "1.weight", "1.bias"));
  const Tensor point = at::ones({1, 2}, torch::kFloat64);
  const auto before = module.forward(point).item<double>();
  module.storage().data_ptr<double>()[12] += 5;
  EXPECT_NEAR(module.forward(point).item<double>(), before + 5, 1e-14);
}

Tensor derivative_of(const Tensor& values, const Tensor& points) {
  return torch::autograd::grad({values.sum()}, {points}, {}, true, true)[0];
}

/// Every residual of the problem below, weighted by the midpoint rule with three points an axis, by nested autograd.
Tensor residuals_by_autograd(const std::function<Tensor(const Tensor&)>& v) {
  const auto line = [](std::vector<double> values) {
    return at::from_blob(values.data(), {std::ssize(values)}, torch::kFloat64).clone();
  };
  const Tensor xs = line({1.0 / 3, 1, 5.0 / 3}), ys = line({0.5, 1.5, 2.5}), ts = line({0.1, 0.3, 0.5});
  struct Sample {
    Tensor points, x, y, t, v, first;
  };
  const auto sample = [&](const Tensor& x, const Tensor& y, const Tensor& t) {
    const Tensor points = at::cartesian_prod({x, y, t}).requires_grad_(), values = v(points);
    return Sample{points, points.select(1, 0),          points.select(1, 1), points.select(1, 2),
                  values, derivative_of(values, points)};
  };
  const auto slope = [](const Sample& s, int axis) { return s.first.select(1, axis); };
  const auto spread = [](const Sample& s) { return (1 + s.x * s.y / 4).square(); };
  std::vector<Tensor> rows;
  const auto add = [&](const Tensor& residual, double measure) {
    rows.push_back(residual * std::sqrt(measure / static_cast<double>(residual.numel())));
  };

  const Sample in = sample(xs, ys, ts);
  Tensor equation = derivative_of(slope(in, 2), in.points).select(1, 2) + (1 + in.y) * slope(in, 2) +
                    in.x * in.v.pow(3) - (in.x * in.t).cos();
  for (const int axis : {0, 1})
    equation = equation - derivative_of(spread(in) * slope(in, axis), in.points).select(1, axis);
  add(equation, 2 * 3 * 0.6);
  const Sample start = sample(xs, ys, line({0}));
  for (const Tensor& residual : {start.v - start.x.sin() * start.y, slope(start, 2) - start.x,
                                 slope(start, 0) - start.x.cos() * start.y, slope(start, 1) - start.x.sin()})
    add(residual, 2 * 3);
  for (const auto& [face, length] : {std::pair{sample(line({0, 2}), ys, ts), 6}, {sample(xs, line({3}), ts), 2}}) {
    add(face.v - face.y * face.t.square(), length * 0.6);
    add(slope(face, 2) - 2 * face.y * face.t, length * 0.6);
  }
  const Sample free = sample(xs, line({0}), ts);
  add(-spread(free) * slope(free, 1) - free.x * free.t, 2 * 0.6);
  return at::cat(rows);
}

class LossAgainstAutograd : public ::testing::TestWithParam<Activation> {};

TEST_P(LossAgainstAutograd, HasTheSameValueGradientAndGramMatrix) {
  const Problem problem =
      parameters_with({"Dimension=2", "Lower corner=0,0", "Upper corner=2,3", "End time=0.6", "Wave speed=1+x*y/4",
                       "Damping=1+y", "Nonlinearity=x*u^3", "Source=cos(x*t)", "Initial displacement=sin(x)*y",
                       "Initial velocity=x", "Boundary value=y*t^2", "Neumann boundaries=2", "Boundary flux=x*t"})
          .problem;
  // 96 parameters fill their panels exactly, which leaves the residuals one of their own.
  const auto layers = random_perceptron_layers(
      2, GetParam() == Activation::tanh ? std::vector<Index>{19} : std::vector<Index>{9, 7, 11}, GetParam(), 1);
  const pinn::PerceptronModule module(layers);
  const Tensor residuals = residuals_by_autograd([&](const Tensor& p) {
    const Tensor x = p.select(1, 0), y = p.select(1, 1), t = p.select(1, 2);
    const Tensor scaled = at::stack({x - 1, y / 1.5 - 1, t / 0.3 - 1}, 1);
    return (x * t).sin() + (1 + t.square() * (x * y).cos()) * module.forward(scaled).squeeze(1);
  });
  const pinn::Architecture architecture(layers);
  const Index size = architecture.size();
  ASSERT_TRUE(GetParam() != Activation::tanh || size == 96);
  Eigen::MatrixXd jacobian(residuals.numel(), size);
  for (Index row = 0; row < jacobian.rows(); ++row) {
    std::vector<Tensor> parts = torch::autograd::grad({residuals[row]}, module.parameters(), {}, true);
    for (Tensor& part : parts)
      part = part.flatten();
    jacobian.row(row) = Eigen::Map<const Eigen::RowVectorXd>(at::cat(parts).data_ptr<double>(), size);
  }
  const pinn::Vector expected = Eigen::Map<const pinn::Vector>(residuals.data_ptr<double>(), residuals.numel());
  const pinn::Vector expected_gradient = jacobian.transpose().lazyProduct(expected);

  const fitting::Ansatz ansatz{Formula::parse("sin(x*t)"), Formula::parse("1+t^2*cos(x*y)")};
  fitting::Loss loss(architecture, {}, problem.nonlinearity,
                     fitting::make_residuals(problem, fitting::estimate_scales(problem), ansatz, {},
                                             {Quadrature::midpoint, {3, 3, 3}}));
  const pinn::Vector parameters = architecture.flatten(layers);
  pinn::Vector rows, gradient;
  Eigen::MatrixXd gram;
  EXPECT_EQ(loss.rows(), residuals.numel());
  EXPECT_NEAR(loss.evaluate(parameters, rows) / expected.squaredNorm(), 1, 1e-12);
  EXPECT_NEAR(loss.gradient(parameters, gradient) / expected.squaredNorm(), 1, 1e-12);
  EXPECT_TRUE(gradient.isApprox(expected_gradient, 1e-12));
  EXPECT_TRUE(loss.pull_back(parameters, 2 * rows).isApprox(2 * expected_gradient, 1e-12));
  EXPECT_NEAR(loss.normal_equations(parameters, gram, gradient) / expected.squaredNorm(), 1, 1e-12);
  EXPECT_TRUE(gradient.isApprox(expected_gradient, 1e-12));
  const Eigen::MatrixXd whole = gram.topLeftCorner(size, size).selfadjointView<Eigen::Lower>();
  EXPECT_TRUE(whole.isApprox(jacobian.transpose().lazyProduct(jacobian), 1e-12));
}

INSTANTIATE_TEST_SUITE_P(Activations, LossAgainstAutograd, ::testing::ValuesIn(all_activations));

} // namespace
} // namespace wavecert::testing
