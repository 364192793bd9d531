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

} // namespace

Array data_length_scales(const Problem& problem) {
  const unsigned dimension = problem.dimension();
  const Region region = problem.region({-1, 1});
  const Array sides = (Array(dimension + 1) << problem.domain->sides(), problem.end_time).finished();
  Array lengths = sides;
  std::set<std::string> seen;
  // For sin(kx), size ÷ slope is 1/k, so a factor π gives half the wavelength.
  const auto measure = [&](const Formula& formula, double factor, double negligible) {
    if (formula.constant() || !seen.insert(formula.text()).second)
      return;
    const double size = largest_size(formula, region);
    for (unsigned column = 0; column <= dimension && size > negligible; ++column)
      if (const double slope = largest_size(formula.derivative(column_variable(column, dimension)), region);
          slope > 0 && std::isfinite(slope))
        lengths[column] = std::min(lengths[column], factor * size / slope);
  };

  for (const Formula& formula : {problem.wave_speed, problem.damping, problem.nonlinearity, problem.source,
                                 problem.initial_displacement, problem.initial_velocity}) {
    for (const Formula& part : subformulas(formula))
      if (shapes_a_feature(part))
        measure(part, std::numbers::pi, 0);
    // Polynomials as smooth as x(1 − x) count as having no feature.
    measure(formula, 2 * std::numbers::pi, 0);
  }
  // What is left on the boundary of a term that vanishes there is rounding.
  for (const Formula& data : restricted_boundary_data(problem))
    measure(data, std::numbers::pi, 1e-12);

  // Rounded to a quarter of an octave, so that the tolerance of the search does not show.
  return sides / (std::numbers::ln2 / 4 * (4 * (sides / lengths).log2()).round()).exp();
}

} // namespace wavecert
