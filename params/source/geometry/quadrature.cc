#include <wavecert/params/quadrature.h>

#include <numbers>

namespace wavecert {
namespace {

// On (−1, 1), by Newton's method on the Legendre polynomial.
LineRule gauss_legendre(Index count) {
  Array x = -(std::numbers::pi * (Array::LinSpaced(count, 0, count - 1) + 0.75) / (count + 0.5)).cos();
  Array slope;
  for (int iteration = 0; iteration < 6; ++iteration) {
    Array previous = Array::Ones(count), current = x;
    for (Index n = 2; n <= count; ++n) {
      previous = ((2.0 * n - 1) * x * current - (n - 1.0) * previous) / n;
      previous.swap(current);
    }
    slope = count * (previous - x * current) / (1 - x.square());
    x -= current / slope;
  }
  return {(x - x.reverse()) / 2, 2 / ((1 - x.square()) * slope.square())};
}

LineRule mapped(const LineRule& rule, double lower, double upper) {
  const double half = (upper - lower) / 2;
  return {(lower + upper) / 2 + half * rule.points, half * rule.weights};
}

} // namespace

LineRule line_rule(Quadrature family, Index count, double lower, double upper) {
  const double step = (upper - lower) / count;
  if (family == Quadrature::midpoint)
    return {lower + step * (Array::LinSpaced(count, 0, count - 1) + 0.5), Array::Constant(count, step)};
  if (count <= 512)
    return mapped(gauss_legendre(count), lower, upper);
  // Finding the nodes costs count², and a higher order gains nothing.
  const double middle = (lower + upper) / 2;
  const LineRule left = line_rule(family, count / 2, lower, middle);
  const LineRule right = line_rule(family, count - count / 2, middle, upper);
  LineRule rule{Array(count), Array(count)};
  rule.points << left.points, right.points;
  rule.weights << left.weights, right.weights;
  return rule;
}

LineRule composite_gauss_rule(const Array& breaks, Index count) {
  const LineRule unit = line_rule(Quadrature::gauss, count, -1, 1);
  const Index pieces = breaks.size() - 1;
  LineRule rule{Array(pieces * count), Array(pieces * count)};
  for (Index k = 0; k < pieces; ++k) {
    const LineRule piece = mapped(unit, breaks[k], breaks[k + 1]);
    rule.points.segment(k * count, count) = piece.points;
    rule.weights.segment(k * count, count) = piece.weights;
  }
  return rule;
}

SpacePoints tensor_points(std::vector<Array> axes) {
  SpacePoints product{Table(1, 0)};
  for (const Array& axis : axes)
    product.coordinates = space_time_points(product, axis);
  product.axes = std::move(axes);
  return product;
}

Points space_time_points(const SpacePoints& space, const Array& times) {
  Points points(space.size() * times.size(), space.dimension() + 1);
  for (Index k = 0; k < times.size(); ++k) {
    points.block(k * space.size(), 0, space.size(), space.dimension()) = space.coordinates;
    points.col(space.dimension()).segment(k * space.size(), space.size()) = times[k];
  }
  return points;
}

SpaceRule tensor_rule(const std::vector<LineRule>& axes) {
  SpaceRule rule{{}, Array::Ones(1)};
  std::vector<Array> points;
  points.reserve(axes.size());
  for (const LineRule& axis : axes) {
    rule.weights = space_time_weights(rule, axis);
    points.push_back(axis.points);
  }
  return {tensor_points(std::move(points)), std::move(rule.weights)};
}

Array space_time_weights(const SpaceRule& space, const LineRule& time) {
  const Index size = space.weights.size();
  Array weights(size * time.weights.size());
  for (Index k = 0; k < time.weights.size(); ++k)
    weights.segment(k * size, size) = time.weights[k] * space.weights;
  return weights;
}

} // namespace wavecert
