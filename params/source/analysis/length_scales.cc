#include "analysis/pieces.h"
#include "analysis/sampling.h"
#include "formula/nodes.h"
#include "formula/range_search.h"

#include <wavecert/params/regularity.h>

#include <numbers>

namespace wavecert {
namespace {

// A part that can make a feature by itself, however small its coefficient.
bool shapes_a_feature(const Formula& part) {
  switch (part.root().operation) {
  case Operation::exp:
  case Operation::sin:
  case Operation::cos:
  case Operation::tanh:
  case Operation::atan:
  case Operation::erf: return true;
  case Operation::divide: return !right_operand(part).constant();
  case Operation::power: return part.root().number < 0 || part.root().number > 4 || !part.kink_arguments().empty();
  default: return false;
  }
}

// Infinite for a formula with a singularity, which has no length of its own.
double largest_size(const Formula& formula, const Region& region) {
  const Range range = search_range(formula, region, 0.02);
  return std::isfinite(range.enclosure.magnitude()) ? range.attained.magnitude() : range.enclosure.magnitude();
}

/// For each Variable, the shortest length on which some of the formulas that were added vary.
class Lengths {
public:
  explicit Lengths(const Region& region) : region_(region) {
    for (unsigned k = 0; k < variable_count; ++k)
      shortest_[k] = region.sides[k].width();
  }

  void add(const Formula& formula) {
    for (const Formula& part : subformulas(formula))
      if (shapes_a_feature(part))
        add_slopes(part, std::numbers::pi, 0);
    // Polynomials as smooth as x(1 − x) count as having no feature.
    add_slopes(formula, 2 * std::numbers::pi, 0);
    add_pieces(formula);
  }

  // What is left on the boundary of a term that vanishes there is rounding.
  void add_boundary_data(const Formula& data) {
    constexpr double rounding = 1e-12;
    if (add_slopes(data, std::numbers::pi, rounding) && enclose(data, region_, 0.5).magnitude() > rounding)
      add_pieces(data);
  }

  double operator[](Variable variable) const { return shortest_[static_cast<unsigned>(variable)]; }

private:
  // For sin(kx), size ÷ slope is 1/k, so a factor π gives half the wavelength. False for a constant or a repeat.
  bool add_slopes(const Formula& formula, double factor, double negligible) {
    if (formula.constant() || !seen_.insert(formula.text()).second)
      return false;
    const double size = largest_size(formula, region_);
    for (unsigned k = 0; k < variable_count && size > negligible; ++k)
      if (shortest_[k] > 0 && formula.depends_on(Variable(k)))
        if (const double slope = largest_size(formula.derivative(Variable(k)), region_);
            slope > 0 && std::isfinite(slope))
          shortest_[k] = std::min(shortest_[k], factor * size / slope);
    return true;
  }

  void add_pieces(const Formula& formula) {
    const auto extents = narrowest_pieces(formula, region_);
    for (unsigned k = 0; k < variable_count; ++k)
      shortest_[k] = std::min(shortest_[k], extents[k]);
  }

  Region region_;
  std::array<double, variable_count> shortest_{};
  std::set<std::string> seen_;
};

/// Roughly the size of the solution, if the data act for `time`.
double amplitude(const Problem& problem, double time) {
  const Region region = problem.region();
  double size = std::max({largest_size(problem.initial_displacement, region),
                          time * largest_size(problem.initial_velocity, region),
                          time * time * largest_size(problem.source, region)});
  for (const Formula& data : restricted_boundary_data(problem))
    size = std::max(size, largest_size(data, region));
  return size;
}

/// A feature of f in u becomes one in space and time, where the solution passes it. The points for the other data find
/// it by chance, unless it is tiny beside the amplitude. This is the factor by which all lengths then shrink.
double narrowing_by_nonlinearity(const Problem& problem, const Array& lengths) {
  if (!problem.nonlinearity.depends_on(Variable::u))
    return 1;
  const unsigned time = problem.dimension();
  const double crossing = lengths.head(time).minCoeff() / largest_size(problem.wave_speed, problem.region());
  const double size = amplitude(problem, std::min(lengths[time], crossing) / std::numbers::pi);
  if (!(size > 0 && std::isfinite(size)))
    return 1;
  Lengths in_values(problem.region({-3 * size, 3 * size}));
  in_values.add(problem.nonlinearity);
  return std::min(1.0, 100 * in_values[Variable::u] / size);
}

} // namespace

Array data_length_scales(const Problem& problem) {
  Lengths shortest(problem.region({-1, 1}));
  for (const Formula& formula : {problem.wave_speed, problem.damping, problem.nonlinearity, problem.source,
                                 problem.initial_displacement, problem.initial_velocity})
    shortest.add(formula);
  for (const Formula& data : restricted_boundary_data(problem))
    shortest.add_boundary_data(data);

  const unsigned dimension = problem.dimension();
  const Array sides = (Array(dimension + 1) << problem.domain->sides(), problem.end_time).finished();
  Array lengths(dimension + 1);
  for (unsigned column = 0; column <= dimension; ++column)
    lengths[column] = shortest[column_variable(column, dimension)];
  lengths *= narrowing_by_nonlinearity(problem, lengths);
  // Rounded to a quarter of an octave, so that the tolerance of the search does not show.
  return sides / (std::numbers::ln2 / 4 * (4 * (sides / lengths).log2()).round()).exp();
}

} // namespace wavecert
