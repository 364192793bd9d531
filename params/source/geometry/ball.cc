#include <wavecert/params/domain.h>

#include <fmt/format.h>

#include <numbers>

namespace wavecert {
namespace {

// On the unit circle or sphere.
SpaceRule direction_rule(unsigned dimension, Quadrature family, Index count) {
  const LineRule angle = line_rule(Quadrature::midpoint, 2 * count, 0, 2 * std::numbers::pi);
  const LineRule height = dimension == 3 ? line_rule(family, count, -1, 1) : LineRule{Array::Zero(1), Array::Ones(1)};
  const SpaceRule grid = tensor_rule({angle, height});
  const Array z = grid.coordinates.col(1), ring = (1 - z.square()).sqrt();
  Table directions(grid.size(), 3);
  directions << ring * grid.coordinates.col(0).cos(), ring * grid.coordinates.col(0).sin(), z;
  return {{directions.leftCols(dimension)}, grid.weights};
}

// On (0, 1), for the weight r^(dimension − 1) up to a factor. Means over spheres are even in r, which halves the
// points.
LineRule radial_rule(unsigned dimension, Quadrature family, Index count) {
  const Index half = count / 2 + 1;
  if (dimension == 2) {
    const LineRule squares = line_rule(family, half, 0, 1);
    return {squares.points.sqrt(), squares.weights};
  }
  const LineRule diameter = line_rule(family, 2 * half, -1, 1);
  return {diameter.points.tail(half), (diameter.weights * diameter.points.square()).tail(half)};
}

} // namespace

double Ball::volume() const {
  return surface() * radius_ / dimension();
}

double Ball::surface() const {
  return 2 * std::numbers::pi * radius_ * (dimension() == 2 ? 1 : 2 * radius_);
}

bool Ball::contains(const Array& point) const {
  return (point - center_).matrix().norm() <= radius_ + 1e-12 * (radius_ + center_.abs().maxCoeff());
}

SpaceRule Ball::interior_rule(Quadrature family, const std::vector<Index>& counts) const {
  const Index count = *std::max_element(counts.begin(), counts.begin() + dimension());
  const SpaceRule directions = direction_rule(dimension(), family, count);
  const LineRule radii = radial_rule(dimension(), family, count);
  const Points polar = space_time_points(directions, radius_ * radii.points);
  const Array weights = space_time_weights(directions, radii);
  return {{(polar.leftCols(dimension()).colwise() * polar.col(dimension())).rowwise() + center_.transpose()},
          weights * (volume() / weights.sum())};
}

std::vector<BoundaryRule> Ball::boundary_rules(Quadrature family, const std::vector<Index>& counts) const {
  const SpaceRule directions =
      direction_rule(dimension(), family, *std::max_element(counts.begin(), counts.begin() + dimension()));
  const SpaceRule sphere{{(radius_ * directions.coordinates).rowwise() + center_.transpose()},
                         directions.weights * std::pow(radius_, dimension() - 1)};
  return {{sphere, directions.coordinates, 0}};
}

std::string Ball::identity() const {
  return fmt::format("ball of radius {} around {}", radius_, fmt::join(center_, ", "));
}

} // namespace wavecert
