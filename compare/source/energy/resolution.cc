#include "energy/resolution.h"

#include "norms/neurons.h"

#include <wavecert/params/mesh.h>
#include <wavecert/params/regularity.h>

namespace wavecert::compare::energy {
namespace {

constexpr double most_network_points = 3e7;
constexpr Index most_axis_points = 4000;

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
  Array counts = points_for_data(problem).max(norms::points_for_neurons(problem, network));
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
