#include "energy/rigorous/rigorous_bound.h"

#include "energy/growth.h"
#include "energy/outcome.h"
#include "energy/rigorous/enclosure.h"

namespace wavecert::compare::energy {
namespace {

/// Work is counted in neurons evaluated on one patch. The limit is a few minutes of one core.
constexpr double most_work = 4e6, most_patches_in_a_step = 4096;

double work_per_patch(const pinn::Perceptron& perceptron) {
  constexpr double weights_per_neuron = 300, besides_the_network = 30;
  double work = besides_the_network;
  for (const auto& layer : perceptron.layers)
    work += static_cast<double>(layer.weights.rows()) + static_cast<double>(layer.weights.size()) / weights_per_neuron;
  return work;
}

/// `density` patches for each point of `resolution`.
std::vector<Index> pieces_for(const Resolution& resolution, double density) {
  const auto pieces = [&](Index points) {
    return static_cast<Index>(std::ceil(density * static_cast<double>(points)));
  };
  std::vector<Index> result(resolution.space.size());
  std::ranges::transform(resolution.space, result.begin(), pieces);
  result.push_back(resolution.slabs * pieces(resolution.slab_points));
  return result;
}

} // namespace

Bound rigorous_bound(const Problem& problem, const pinn::Network& network, const Estimate& estimate,
                     const Monitor& monitor) {
  if (!problem.box() || problem.dimension() > 2)
    throw NoCertificate("the rigorous mode takes only boxes in one and two dimensions");
  const pinn::Perceptron* perceptron = network.perceptron();
  if (!perceptron)
    throw NoCertificate("the rigorous mode needs the weights of a plain multilayer network");
  if (estimate.bound.evidence == Evidence::conditional)
    throw NoCertificate("the condition cannot be proved");

  constexpr double first_density = 0.17, growth = 1.4, close_enough = 2, stalled = 0.8;
  const Constants constants(problem);
  const Correction* correction = estimate.correction ? &*estimate.correction : nullptr;
  Bound best = Bound::not_applicable("the network is too large to enclose");
  for (double density = first_density;; density *= growth) {
    const std::vector<Index> pieces = pieces_for(estimate.resolution, density);
    const auto in_space = static_cast<double>(pieces[0] * (problem.dimension() == 2 ? pieces[1] : 1));
    const double patches = in_space * static_cast<double>(pieces.back());
    if (in_space > most_patches_in_a_step || patches * work_per_patch(*perceptron) > most_work)
      break;
    Bound bound = unless_refused([&] {
      const auto history = enclose_history(problem, constants, *perceptron, correction, pieces, monitor);
      if (!history)
        throw NoCertificate("the enclosures are unbounded, since the data or the network are not smooth enough");
      return bound_growth(problem, constants, *history);
    });
    if (bound.evidence == Evidence::conditional)
      bound = Bound::not_applicable("the enclosures are too wide to control the nonlinearity");
    bound.constants["patches"] = patches;
    const bool has_stalled = best.log10 && !(bound.log10 && *bound.log10 < *best.log10 + std::log10(stalled));
    const bool is_close = bound.log10 && bound.log10 <= estimate.bound.log10.value_or(0) + std::log10(close_enough);
    if (!best.log10 || is_sharper(bound, best))
      best = std::move(bound);
    if (has_stalled || is_close)
      break;
  }
  if (!best.log10)
    throw NoCertificate(best.reason);
  best.evidence = Evidence::rigorous;
  best.choices.insert(estimate.bound.choices.begin(), estimate.bound.choices.end());
  best.constants["log10_numerical"] = estimate.bound.log10.value_or(0);
  return best;
}

} // namespace wavecert::compare::energy
