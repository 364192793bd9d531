#include "energy/resolution.h"

#include <wavecert/params/mesh.h>
#include <wavecert/params/regularity.h>

namespace wavecert::compare::energy {
namespace {

constexpr double most_network_points = 3e7;
constexpr Index most_axis_points = 4000;

/// For each input, how fast the steepest neuron's argument changes with it, along a line that winds through the box.
Array steepest_neurons(const pinn::Perceptron& perceptron, const Array& lower, const Array& sides) {
  constexpr Index count = 256;
  constexpr std::array<double, max_dimension + 1> primes = {2, 3, 5, 7, 11, 13};
  const Index inputs = sides.size();
  Eigen::MatrixXd values(inputs, count);
  std::vector<Eigen::MatrixXd> slopes(inputs, Eigen::MatrixXd::Zero(inputs, count));
  for (Index i = 0; i < inputs; ++i) {
    const Array turns = Array::LinSpaced(count, 1, count) * std::sqrt(primes.at(i));
    values.row(i) = lower[i] + sides[i] * (turns - turns.floor());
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

Resolution Resolution::refined(unsigned levels) const {
  Resolution result = *this;
  result.refinements += levels;
  const auto grow = [](Index& count) {
    count += std::max<Index>(1, std::lround((refinement - 1) * static_cast<double>(count)));
  };
  for (unsigned level = 0; level < levels; ++level) {
    std::for_each(result.space.begin(), result.space.end(), grow);
    grow(result.slab_points);
  }
  return result;
}

double Resolution::space_points() const {
  double product = 1;
  for (const Index count : space)
    product *= static_cast<double>(count + 2);
  return product;
}

Resolution make_resolution(std::vector<Index> space, Index times) {
  constexpr Index most_slab_points = 24;
  const Index slabs = (times + most_slab_points - 1) / most_slab_points;
  return {std::move(space), slabs, (times + slabs - 1) / slabs};
}

Array points_for_data(const Problem& problem) {
  constexpr double points_per_feature = 3;
  Array sides(problem.dimension() + 1);
  sides << problem.domain->sides(), problem.end_time;
  return points_per_feature * sides / data_length_scales(problem);
}

Resolution first_resolution(const Problem& problem, const pinn::Network& network, double speed) {
  constexpr std::array<double, max_dimension> fewest_points = {64, 18, 11, 7, 5};
  const unsigned dimension = problem.dimension();
  Array lower(dimension + 1), sides(dimension + 1);
  lower << problem.domain->lower(), 0;
  sides << problem.domain->sides(), problem.end_time;

  Array counts = points_for_data(problem);
  // A sigmoid's tail is still visible where its argument is 4, so the points may be 8 apart in it.
  if (const pinn::Perceptron* perceptron = network.perceptron())
    counts = counts.max(steepest_neurons(*perceptron, lower, sides) * sides / 4);
  const double fewest = fewest_points.at(dimension - 1);
  const double crossings = speed * problem.end_time / problem.domain->sides().minCoeff();
  counts = counts.max(fewest);
  counts[dimension] = std::max(counts[dimension], fewest * std::min(std::sqrt(crossings), 4.0));

  std::vector<Index> space;
  for (const double count : counts)
    space.push_back(static_cast<Index>(count < most_network_points ? std::ceil(count) : most_network_points));
  const Index times = space.back();
  space.pop_back();
  return make_resolution(std::move(space), times);
}

std::optional<Rule> make_rule(const Problem& problem, const Resolution& resolution) {
  const Index longest = *std::max_element(resolution.space.begin(), resolution.space.end());
  const auto is_affordable = [&](double space_points) {
    return space_points <= most_space_points &&
           space_points * static_cast<double>(resolution.slabs * resolution.slab_points) <= most_network_points;
  };
  if (!is_affordable(resolution.space_points()) || std::max(longest, resolution.slab_points) > most_axis_points)
    return std::nullopt;
  Rule rule{nullptr,
            composite_gauss_rule(Array::LinSpaced(resolution.slabs + 1, 0, problem.end_time), resolution.slab_points)};
  rule.counts = resolution.space;
  rule.counts.push_back(rule.time.points.size());
  if (problem.box()) {
    std::vector<LineRule> axes;
    for (unsigned i = 0; i < problem.dimension(); ++i)
      axes.push_back(
          line_rule(Quadrature::gauss, resolution.space[i], problem.domain->lower()[i], problem.domain->upper()[i]));
    rule.space = box_lifting(problem, std::move(axes));
  } else if (problem.ball()) {
    rule.space = ball_lifting(problem, resolution.space);
  } else {
    // Every refinement adds points even to the smallest cells, across which the lifting varies.
    const auto& mesh = dynamic_cast<const Mesh&>(*problem.domain);
    const Index least = 2 + resolution.refinements;
    if (!is_affordable(static_cast<double>(mesh.cells().size()) * std::pow(least, problem.dimension())))
      return std::nullopt;
    rule.space = mesh_lifting(problem, mesh.cell_rule(resolution.space, least));
  }
  return rule;
}

} // namespace wavecert::compare::energy
