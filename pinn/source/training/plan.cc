#include "training/plan.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/memory.h>
#include <wavecert/params/ranks.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

#include <numeric>

namespace wavecert::pinn::fitting {
namespace {

std::vector<Index> rounded_up(const Array& counts) {
  std::vector<Index> whole;
  for (const double count : counts)
    whole.push_back(std::lround(std::ceil(count)));
  return whole;
}

/// A selection from a Gauss rule that is four times as fine along each axis. Unlike a whole product rule, it needs no
/// more points as the frequencies rise, and wastes none on a symmetric solution.
Sampling thinned_sampling(const Scales& scales, Index points, unsigned draw) {
  constexpr double most_in_space = 200000;
  const Index dimension = scales.phases.size() - 1;
  const auto in_space = static_cast<double>(dimension);
  Array counts = (2 * scales.least_points).max(4 * std::pow(points, 1 / (in_space + 1)));
  counts.head(dimension) *= std::min(1.0, std::pow(most_in_space / counts.head(dimension).prod(), 1 / in_space));
  return {Quadrature::gauss, rounded_up(counts), points, draw};
}

} // namespace

Plan::Plan(const Problem& given_problem, const NetworkOptions& given_network, const TrainingOptions& given_options)
    : problem(given_problem), network(given_network), options(given_options), scales(estimate_scales(problem)) {
  const Regularity regularity = data_regularity(problem);
  has_fronts = !regularity.is_classical || !regularity.is_compatible;
  // Sines fit smooth waves best, and tanh fits fronts best.
  const bool prefers_sine = network.hidden_layers.empty() && !has_fronts;
  activation = network.activation.value_or(prefers_sine ? Activation::sin : Activation::tanh);
  Constraints constraints = options.constraints.value_or(Constraints::exact);
  // With incompatible data, exact constraints fix a residual where the boundary meets t = 0, and it sends out a false
  // front. Only on a box does the energy bound allow for soft ones, so other shapes put up with that.
  if (!options.constraints && (!regularity.is_classical || (has_fronts && problem.box()))) {
    constraints = Constraints::soft;
    note = "the constraints are soft, because " + regularity.cause;
  }
  ansatz = make_ansatz(problem, scales, constraints);
  if (ansatz.meets_initial && !ansatz.meets_dirichlet)
    note = "the Dirichlet data are a term of the loss, because they cannot be built in on this domain";
  if (options.constraints != Constraints::soft)
    weights = ResidualWeights::balanced(scales);
}

std::vector<unsigned> Plan::first_widths() const {
  if (!network.hidden_layers.empty())
    return network.hidden_layers;
  if (!is_gauss_newton())
    return {24, 24, 24};
  return {10, 10, 10, 10};
}

Index Plan::size_of(const std::vector<unsigned>& widths) const {
  Index size = 0, inputs = problem.dimension() + 1;
  for (const unsigned width : widths)
    size += (std::exchange(inputs, width) + 1) * width;
  return size + inputs + 1;
}

Sampling Plan::sampling(Index points) const {
  if (options.points_per_axis)
    return {options.quadrature, std::vector<Index>(problem.dimension() + 1, *options.points_per_axis)};
  if (options.quadrature == Quadrature::gauss)
    return thinned_sampling(scales, points, 0);
  const Array& shape = scales.least_points;
  return {options.quadrature,
          rounded_up(shape * std::pow(static_cast<double>(points) / shape.prod(), 1.0 / (problem.dimension() + 1)))};
}

double Plan::interior_points(Index points) const {
  const Sampling rule = sampling(points);
  return rule.most ? static_cast<double>(*rule.most)
                   : std::accumulate(rule.counts.begin(), rule.counts.end(), 1.0, std::multiplies());
}

Sampling Plan::unseen_sampling(Index points) const {
  const Sampling seen = sampling(points);
  const double count = interior_points(points);
  Sampling unseen = thinned_sampling(scales, std::lround(std::clamp(count, 2048.0, 65536.0)), 1);
  // An even number of Gauss points in time avoids the middle, the only time that two of these rules can share.
  unseen.counts.back() += unseen.counts.back() % 2;
  if (unseen.counts.back() == seen.counts.back())
    unseen.counts.back() += 2;
  return unseen;
}

double Plan::memory_for(const std::vector<unsigned>& widths, Index points) const {
  const Sampling rule = sampling(points);
  const double inputs = problem.dimension() + 1, size = static_cast<double>(size_of(widths));
  const double interior = interior_points(points),
               slice = rule.most ? 0 : interior / static_cast<double>(rule.counts.back());
  const double rows = interior + (ansatz.meets_initial && ansatz.meets_dirichlet ? 0 : 5 * inputs * slice);
  const double optimizer = is_gauss_newton() ? size * (2 * size + 2000) : 200 * size;
  return sizeof(double) * ((4 * inputs + 8) * rows / ranks().count + 3 * inputs * slice + optimizer);
}

void Plan::check_size(const std::vector<unsigned>& widths, Index points) const {
  constexpr std::size_t most_layers = 64;
  const Index most_parameters = is_gauss_newton() ? 30000 : 20000000;
  if (widths.size() > most_layers || std::ranges::count(widths, 0U) > 0)
    throw InputError(fmt::format("Network/Hidden layers: give at most {} layers, none of them empty", most_layers));
  if (size_of(widths) > most_parameters)
    throw InputError(fmt::format("Network/Hidden layers: the network has {} parameters, and this optimiser takes at "
                                 "most {}. Use a smaller network{}",
                                 size_of(widths), most_parameters,
                                 is_gauss_newton() ? ", or set Training/Optimizer = lbfgs" : ""));
  require_memory(memory_for(widths, points), "training", "Lower Training/Points per axis or Network/Hidden layers");
}

} // namespace wavecert::pinn::fitting
