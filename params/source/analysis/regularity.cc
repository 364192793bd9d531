#include "analysis/sampling.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

namespace wavecert {
namespace {

constexpr double compatibility_tolerance = 1e-9;

/// Collects the causes of limited smoothness, and keeps the first of the worst kind.
class RegularityCheck {
public:
  explicit RegularityCheck(const Problem& problem) : problem_(problem), start_(interior_samples(problem, false)) {
    const double crossing = problem.domain->sides().minCoeff() / sampled_size(problem.wave_speed, start_);
    rate_ = 1 / std::min(problem.end_time, crossing);
    size_ = std::max({sampled_size(problem.initial_displacement, start_),
                      sampled_size(problem.initial_velocity, start_) / rate_,
                      sampled_size(problem.source, interior_samples(problem, true)) / (rate_ * rate_),
                      sampled_size(problem.boundary_value, boundary_samples(problem, BoundaryKind::dirichlet))});
    flux_size_ = std::max(size_ * rate_ * sampled_size(problem.wave_speed, start_),
                          sampled_size(problem.boundary_flux, boundary_samples(problem, BoundaryKind::neumann)));
  }

  Regularity run() {
    check_kinks("the initial displacement", problem_.initial_displacement, 2);
    check_kinks("the initial velocity", problem_.initial_velocity, 1);
    check_kinks("the wave speed", problem_.wave_speed, 0);
    check_kinks("the damping", problem_.damping, -1);
    check_kinks("the source", problem_.source, -1);
    for (const Formula& data : restricted_boundary_data(problem_))
      check_kinks("the boundary data", data, 2);
    check_edges();
    check_dirichlet();
    check_neumann();
    check_periodic();
    if (!problem_.domain->is_convex())
      note(false, "the domain has a re-entrant corner");
    for (const Formula& argument : problem_.nonlinearity.kink_arguments())
      if (enclose(argument, problem_.region({-size_, size_})).contains(0))
        note(false, "the nonlinearity is only finitely smooth");
    return result_;
  }

private:
  void note(bool is_kink, std::string cause) {
    if (result_.cause.empty() || (is_kink && result_.is_classical))
      result_ = {!is_kink, std::move(cause), result_.is_compatible};
  }

  // A jump in a derivative of up to `classical_order` puts a kink into the solution.
  void check_kinks(const char* name, const Formula& formula, int classical_order) {
    for (int order = 0; order <= 3; ++order)
      if (const auto place = find_kink(formula, problem_, order))
        return note(order <= classical_order, fmt::format("{} has {} near {}", name,
                                                          std::array{"a jump", "a kink", "a singular second derivative",
                                                                     "a singular third derivative"}[order],
                                                          point_text(*place, formula.depends_on(Variable::t))));
  }

  void check_match(bool is_kink, const char* what, const Points& points, const Array& difference, double size) {
    Index row = 0;
    const double largest = difference.abs().maxCoeff<Eigen::PropagateNumbers>(&row);
    if (largest > compatibility_tolerance * size) {
      result_.is_compatible = false;
      note(is_kink, fmt::format("{} by {:.3g} at {}", what, largest, point_text(points.row(row), false)));
    }
  }

  Formula flux(const Formula& function, unsigned axis) const {
    return pow(problem_.wave_speed, 2.0) * function.derivative(space_variable(axis));
  }

  Array normal_flux(const Formula& function, const BoundaryRule& rule, const Points& points) const {
    Array sum = Array::Zero(rule.size());
    for (unsigned axis = 0; axis < problem_.dimension(); ++axis)
      sum += flux(function, axis).evaluate(points) * rule.normals.col(axis);
    return sum;
  }

  // A formula such as 1 - sign(x) is smooth on each face of a box, yet differs between two faces where they meet.
  void check_edges() {
    if (!problem_.box() || problem_.boundary_value.constant())
      return;
    const Array times = line_rule(Quadrature::gauss, 7, 0, problem_.end_time).points;
    for (const BoundaryRule& rule : boundary_sample_rules(problem_, BoundaryKind::dirichlet))
      for (const unsigned neighbour : problem_.domain->boundary_ids()) {
        const unsigned axis = neighbour / 2;
        if (axis == rule.id / 2 || problem_.boundary_kind(neighbour) != BoundaryKind::dirichlet)
          continue;
        Points edge = space_time_points(rule, times), beside = edge;
        edge.col(axis) = (neighbour % 2 == 0 ? problem_.domain->lower() : problem_.domain->upper())[axis];
        beside.col(axis) = edge.col(axis) + (neighbour % 2 == 0 ? 1e-13 : -1e-13) * problem_.domain->sides()[axis];
        check_match(true, "the boundary value jumps at an edge,", edge,
                    problem_.boundary_value.evaluate(edge) - problem_.boundary_value.evaluate(beside), size_);
      }
  }

  void check_dirichlet() {
    const Formula &u0 = problem_.initial_displacement, &u1 = problem_.initial_velocity, &h = problem_.boundary_value;
    Formula acceleration = problem_.source - problem_.damping * u1 - problem_.nonlinearity.substitute(Variable::u, u0);
    for (unsigned axis = 0; axis < problem_.dimension(); ++axis)
      acceleration = acceleration + flux(u0, axis).derivative(space_variable(axis));
    const Formula h_t = h.derivative(Variable::t);
    for (const BoundaryRule& rule : boundary_sample_rules(problem_, BoundaryKind::dirichlet)) {
      const Points points = space_time_points(rule, Array::Zero(1));
      check_match(true, "the initial displacement differs from the boundary value", points, (u0 - h).evaluate(points),
                  size_);
      check_match(true, "the initial velocity differs from the boundary's", points, (u1 - h_t).evaluate(points),
                  size_ * rate_);
      check_match(false, "the initial acceleration differs from the boundary's", points,
                  (acceleration - h_t.derivative(Variable::t)).evaluate(points),
                  size_ * rate_ * rate_ + sampled_size(acceleration, start_));
    }
  }

  void check_neumann() {
    for (const BoundaryRule& rule : boundary_sample_rules(problem_, BoundaryKind::neumann)) {
      const Points points = space_time_points(rule, Array::Zero(1));
      check_match(true, "the flux of the initial displacement differs from the boundary flux", points,
                  normal_flux(problem_.initial_displacement, rule, points) - problem_.boundary_flux.evaluate(points),
                  flux_size_);
      check_match(false, "the flux of the initial velocity differs from the rate of the boundary flux", points,
                  normal_flux(problem_.initial_velocity, rule, points) -
                      problem_.boundary_flux.derivative(Variable::t).evaluate(points),
                  flux_size_ * rate_);
    }
  }

  void check_periodic() {
    for (const BoundaryRule& rule : boundary_sample_rules(problem_, BoundaryKind::periodic)) {
      const unsigned axis = rule.id / 2;
      const Points points = space_time_points(rule, Array::Zero(1));
      const auto jump = [&](const Formula& function) {
        return (function - function.substitute(space_variable(axis), problem_.domain->lower()[axis])).evaluate(points);
      };
      check_match(true, "the initial displacement misses being periodic", points, jump(problem_.initial_displacement),
                  size_);
      check_match(true, "the initial velocity misses being periodic", points, jump(problem_.initial_velocity),
                  size_ * rate_);
      check_match(true, "the flux of the initial displacement misses being periodic", points,
                  jump(flux(problem_.initial_displacement, axis)), flux_size_);
    }
  }

  const Problem& problem_;
  Points start_;
  double size_ = 0, flux_size_ = 0, rate_ = 0; ///< typical u, c² ∇u and 1/time
  Regularity result_;
};

} // namespace

Regularity data_regularity(const Problem& problem) {
  return RegularityCheck(problem).run();
}

} // namespace wavecert
