#include "theory/patch.h"

#include "sampling.h"

namespace wavecert::compare::paper {
namespace {

std::vector<Index> free_axes(const Patch& patch) {
  std::vector<Index> axes;
  for (Index axis = 0; axis < patch.lower.size(); ++axis)
    if (patch.upper[axis] > patch.lower[axis])
      axes.push_back(axis);
  return axes;
}

double integrate_patch(const Patch& patch, Quadrature family, const std::vector<Index>& counts) {
  std::vector<LineRule> rules;
  Index size = 1;
  for (Index axis = 0; axis < patch.lower.size(); ++axis) {
    const double lower = patch.lower[axis], upper = patch.upper[axis];
    rules.push_back(upper > lower ? line_rule(family, counts.at(axis), lower, upper)
                                  : LineRule{Array::Constant(1, lower), Array::Ones(1)});
    size *= rules.back().points.size();
  }
  // A training grid may have millions of points, so it is never held whole.
  constexpr Index block = 1 << 15;
  double sum = 0;
  for (Index begin = 0; begin < size; begin += block) {
    Points points(std::min(block, size - begin), patch.lower.size());
    Array weights = Array::Ones(points.rows());
    for (Index i = 0; i < points.rows(); ++i)
      for (Index axis = 0, rest = begin + i; axis < points.cols(); rest /= rules[axis++].points.size()) {
        const Index k = rest % rules[axis].points.size();
        points(i, axis) = rules[axis].points[k];
        weights[i] *= rules[axis].weights[k];
      }
    sum += (weights * patch.function(points)).sum();
  }
  return sum;
}

/// At each centre, the largest partial derivative up to order 2. Moves the centres so that the stencil stays inside.
Array largest_derivatives(const Patch& patch, Points& centres) {
  // Small enough for a hundred waves along a side, and large enough for residuals near 1e-9 to stay above rounding.
  const Array step = 5e-4 * (patch.upper - patch.lower);
  const std::vector<Index> axes = free_axes(patch);
  for (const Index axis : axes)
    centres.col(axis) = centres.col(axis).max(patch.lower[axis] + step[axis]).min(patch.upper[axis] - step[axis]);
  const auto shifted = [&](double direction, std::initializer_list<Index> along) {
    Points points = centres;
    for (const Index axis : along)
      points.col(axis) += direction * step[axis];
    return patch.function(points);
  };

  const Array middle = patch.function(centres);
  Array largest = middle.abs();
  const auto include = [&](const Array& derivative) {
    for (Index i = 0; i < largest.size(); ++i)
      if (std::abs(derivative[i]) > largest[i] || std::isnan(derivative[i]))
        largest[i] = std::abs(derivative[i]);
  };
  Table second(centres.rows(), centres.cols());
  for (const Index i : axes) {
    const Array ahead = shifted(1, {i}), behind = shifted(-1, {i});
    second.col(i) = ahead - 2 * middle + behind;
    include((ahead - behind) / (2 * step[i]));
    include(second.col(i) / (step[i] * step[i]));
    for (const Index j : axes)
      if (j < i) {
        const Array diagonal = shifted(1, {i, j}) - 2 * middle + shifted(-1, {i, j});
        include((diagonal - second.col(i) - second.col(j)) / (2 * step[i] * step[j]));
      }
  }
  return largest;
}

double patch_c2_norm(const Patch& patch, Index samples) {
  Points centres = cover_box(patch.lower, patch.upper, samples);
  Array values = largest_derivatives(patch, centres);
  double norm = supremum(values);

  // The samples only come near the peak: search around the best one, in a box that shrinks.
  const Table offsets = 2 * scattered_points(32, centres.cols()) - 1;
  Array radius = (patch.upper - patch.lower) / std::pow(samples, 1.0 / free_axes(patch).size());
  for (int round = 0; round < 6 && std::isfinite(norm) && norm > 0; ++round, radius /= 2) {
    const Array best = centres.row(std::max_element(values.begin(), values.end()) - values.begin());
    centres.resize(offsets.rows(), Eigen::NoChange);
    for (Index axis = 0; axis < centres.cols(); ++axis)
      centres.col(axis) = best[axis] + radius[axis] * offsets.col(axis);
    centres.row(0) = best;
    values = largest_derivatives(patch, centres);
    norm = supremum(values);
  }
  return norm;
}

} // namespace

double MidpointError::decay() const {
  return points == 0 ? 0 : std::pow(points, -2 / dimension);
}

MidpointError midpoint_error(const Patches& patches, const std::vector<Index>& counts) {
  MidpointError result;
  double error = 0;
  for (const Patch& patch : patches) {
    const std::vector<Index> axes = free_axes(patch);
    double measure = 1, points = 1, squared_steps = 0;
    for (const Index axis : axes) {
      const double side = patch.upper[axis] - patch.lower[axis];
      measure *= side;
      points *= counts.at(axis);
      squared_steps += std::pow(side / counts[axis], 2);
    }
    error += measure / 24 * squared_steps;
    result.points += points;
    result.dimension = axes.size();
  }
  if (!patches.empty())
    result.constant = error / result.decay();
  return result;
}

double integrate(const Patches& patches, Quadrature family, const std::vector<Index>& counts) {
  double sum = 0;
  for (const Patch& patch : patches)
    sum += integrate_patch(patch, family, counts);
  return sum;
}

double measure_c2_norm(const Patches& patches) {
  Array norms(patches.size());
  for (Index k = 0; k < norms.size(); ++k)
    norms[k] = patch_c2_norm(patches[k], (patches[k].upper > patches[k].lower).all() ? 700 : 150);
  return supremum(norms);
}

std::vector<Index> default_midpoint_grid(unsigned dimension) {
  const auto total = [&](Index n) { return std::pow(n, dimension) * (n + 2 * dimension + 1); };
  Index n = 1;
  while (total(n + 1) <= 20000)
    ++n;
  return std::vector<Index>(dimension + 1, n);
}

} // namespace wavecert::compare::paper
