#include "energy/constants.h"

#include "energy/history.h"

#include <limits>

namespace wavecert::compare::energy {
namespace {

// Rounded down, since they bound an eigenvalue from below.
constexpr double pi_from_below = 3.141592653589;
constexpr double first_zero_of_bessel_j0 = 2.404825557695;

/// Talenti's S = (πd(d−2))^−½ (Γ(d)/Γ(d/2))^(1/d) for d = 3, 4, 5, rounded up.
constexpr std::array<double, 3> sobolev_constants = {0.42727, 0.31219, 0.25984};

/// Other shapes are sampled, since a coefficient may be meaningless in the corners of their bounding box.
Interval coefficient_range(const Formula& coefficient, const Problem& problem) {
  if (problem.box() || coefficient.constant())
    return enclose(coefficient, problem.region());
  const std::vector<Index> counts(problem.dimension(), problem.dimension() == 2 ? 128 : 40);
  const auto range_on = [&](const SpacePoints& points) {
    const Array values = coefficient.evaluate(space_time_points(points, Array::Zero(1)));
    return values.allFinite() ? Interval(values.minCoeff(), values.maxCoeff()) : Interval::whole();
  };
  Interval range = range_on(problem.domain->interior_rule(Quadrature::gauss, counts));
  for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, counts))
    range = hull(range, range_on(rule));
  return range;
}

} // namespace

Constants::Constants(const Problem& problem)
    : speeds(coefficient_range(problem.wave_speed, problem)),
      least_damping(coefficient_range(problem.damping, problem).lower), dimension_(problem.dimension()),
      is_all_dirichlet_(problem.is_all_dirichlet()), is_box_(problem.box() != nullptr) {
  if (!(speeds.lower > 0 && std::isfinite(speeds.upper)))
    throw NoCertificate("the wave speed could not be shown to lie between two positive numbers");
  if (!std::isfinite(least_damping))
    throw NoCertificate("the damping could not be bounded from below");

  Interval wavenumbers = 0;
  if (is_all_dirichlet_ && problem.ball()) {
    const double first_zero = dimension_ == 2 ? first_zero_of_bessel_j0 : pi_from_below;
    wavenumbers = power(Interval(first_zero) / problem.ball()->radius(), 2);
  } else if (is_all_dirichlet_ || is_box_) {
    for (unsigned axis = 0; axis < dimension_; ++axis) {
      const auto is = [&](unsigned side, BoundaryKind kind) {
        return (is_box_ ? problem.boundary_kind(2 * axis + side) : BoundaryKind::dirichlet) == kind;
      };
      const Interval length = Interval(problem.domain->upper()[axis]) - problem.domain->lower()[axis];
      const int fixed_ends = int{is(0, BoundaryKind::dirichlet)} + int{is(1, BoundaryKind::dirichlet)};
      wavenumbers = wavenumbers + power(Interval(fixed_ends * pi_from_below / 2) / length, 2);
      if (fixed_ends == 0)
        mean_weight_ = mean_weight_ + Interval(1) / (length * dimension_);
      if (is(0, BoundaryKind::neumann) || is(1, BoundaryKind::neumann))
        slope_weight_ = 1;
    }
  }
  eigenvalue = std::max(0.0, (wavenumbers * power(Interval(speeds.lower), 2)).lower);
}

double Constants::largest_exponent() const {
  if (!is_all_dirichlet_ && !is_box_)
    return 1;
  return dimension_ <= 2 ? std::numeric_limits<double>::infinity() : dimension_ / (dimension_ - 2.0);
}

Interval Constants::next_power(Interval exponent, Interval frequency) const {
  return mean_weight_ / frequency + exponent * slope_weight_ / (sqrt(Interval(dimension_)) * speeds.lower);
}

double Constants::supremum(Interval frequency) const {
  return upper_root(next_power(2, frequency) / frequency).upper;
}

double Constants::moment(double exponent, Interval frequency) const {
  Interval known = Interval(1) / frequency;
  if (dimension_ == 1)
    return (known * power(Interval(supremum(frequency)), exponent - 1)).upper;
  if (dimension_ == 2) {
    const int whole = static_cast<int>(exponent);
    for (int j = 2; j <= whole; ++j)
      known = known * next_power(j, frequency);
    return (known * power(next_power(whole + 1, frequency), exponent - whole)).upper;
  }
  const Interval sobolev = is_all_dirichlet_ ? Interval(sobolev_constants.at(dimension_ - 3)) / speeds.lower
                                             : next_power(2 * (dimension_ - 1.0) / (dimension_ - 2.0), frequency);
  const double critical = largest_exponent(), fraction = (exponent - 1) / (critical - 1);
  return (power(known, 1 - fraction) * power(sobolev, critical * fraction)).upper;
}

} // namespace wavecert::compare::energy
