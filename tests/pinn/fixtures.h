#pragma once

#include "support.h"

#include <wavecert/pinn/training.h>

#include <random>

namespace wavecert::testing {

inline std::vector<pinn::Perceptron::Layer> random_perceptron_layers(unsigned dimension, std::vector<Index> widths,
                                                                     Activation activation, unsigned seed) {
  std::mt19937 generator(seed);
  const auto draw = [&] { return std::uniform_real_distribution(-1.0, 1.0)(generator); };
  std::vector<pinn::Perceptron::Layer> layers;
  Index inputs = dimension + 1;
  widths.push_back(1);
  for (const Index width : widths) {
    layers.push_back({Eigen::MatrixXd::NullaryExpr(width, inputs, draw) * 2 / std::sqrt(inputs),
                      Eigen::VectorXd::NullaryExpr(width, draw), activation});
    inputs = width;
  }
  layers.back().activation.reset();
  return layers;
}

inline pinn::TrainedNetwork train_with(const Parameters& parameters, const pinn::TrainingControl& control = {}) {
  return pinn::train(parameters.problem, parameters.network, parameters.training, control);
}

/// Errors in H¹(0,T;L²) and L², estimated from scattered points.
struct SampledError {
  double h1, relative_h1, relative_l2;
};

inline SampledError sampled_error(const Problem& problem, const Field& network, const TrueValues& truth) {
  const Jets jets = network.evaluate(truth.points, JetOrder::velocity);
  const double value = (jets.value - truth.value).square().mean(), time = (jets.time - truth.time).square().mean();
  const double size = truth.value.square().mean();
  return {std::sqrt((value + time) * problem.domain->volume() * problem.end_time),
          std::sqrt((value + time) / (size + truth.time.square().mean())), std::sqrt(value / size)};
}

/// Against the closed form, at the random points that lie in the domain.
inline SampledError sampled_error(const Parameters& parameters, const Field& network) {
  const Problem& problem = parameters.problem;
  const Points all = random_points(problem, 2000);
  std::vector<Index> inside;
  for (Index row = 0; row < all.rows(); ++row)
    if (problem.domain->contains(all.row(row).head(problem.dimension())))
      inside.push_back(row);
  const Points points = all(inside, Eigen::all);
  const Jets exact = FormulaField(parameters.exact_solution.value_or(std::nan("")), problem.dimension())
                         .evaluate(points, JetOrder::velocity);
  return sampled_error(problem, network, {points, exact.value, exact.time});
}

/// Equal for two networks only if they agree to the last bit.
inline std::vector<double> fingerprint(const Problem& problem, const pinn::TrainedNetwork& trained) {
  const Array values = trained.network->evaluate(random_points(problem, 20), JetOrder::velocity).value;
  return {values.begin(), values.end()};
}

} // namespace wavecert::testing
