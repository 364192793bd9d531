#include "norms/refinement.h"
#include "norms/residual_table.h"

namespace wavecert::compare {
namespace norms {
namespace {

class ResidualMeter {
public:
  ResidualMeter(const Problem& problem, const Field& field, const Grid& grid)
      : problem_(problem), field_(field), grid_(grid), speed_squared_(pow(problem.wave_speed, 2.0)) {}

  ScaledResiduals measure() {
    add_interior();
    add_initial();
    const auto rules = problem_.domain->boundary_rules(grid_.family, {grid_.counts.begin(), grid_.counts.end() - 1});
    for (const BoundaryRule& rule : rules)
      for_each_time_batch(rule.size(), grid_.time.points, [&](Index first, const Array& times) {
        const Batch batch{rule, times, grid_.time.weights.segment(first, times.size())};
        switch (problem_.boundary_kind(rule.id)) {
        case BoundaryKind::dirichlet: return add_dirichlet(batch);
        case BoundaryKind::neumann: return add_neumann(batch, rule);
        case BoundaryKind::periodic: return rule.id % 2 == 0 ? add_periodic(batch, rule, rules[rule.id + 1]) : void();
        }
      });
    for (const ResidualKind& kind : residual_kinds)
      for (Residuals* residuals : {&squares_.norms, &squares_.sizes})
        residuals->*kind.norm = std::sqrt(residuals->*kind.norm);
    return squares_;
  }

private:
  struct Batch {
    const SpaceRule& space;
    Array times, time_weights;

    Points points() const { return space_time_points(space, times); }
  };

  Array add(double Residuals::*norm, const Batch& batch, const Array& residual) {
    const Array squares = residual.square();
    require_finite(squares, batch.space, batch.times, "a residual");
    Array at_time = space_integrals(batch.space.weights, squares);
    squares_.norms.*norm += (at_time * batch.time_weights).sum();
    return at_time;
  }

  void add_interior() {
    Array at_time(grid_.time.points.size());
    // Mean squares of v, v_t, ∇v and the second derivatives.
    Eigen::Array4d means = Eigen::Array4d::Zero();
    const double measure = problem_.domain->volume() * problem_.end_time;
    for_each_time_batch(grid_.space.size(), grid_.time.points, [&](Index first, const Array& times) {
      const Batch batch{grid_.space, times, grid_.time.weights.segment(first, times.size())};
      const Jets v = field_.evaluate_grid(grid_.space, times, JetOrder::second);
      at_time.segment(first, times.size()) = add(&Residuals::pde, batch, pde_residual(problem_, batch.points(), v));
      const Array weights = space_time_weights(grid_.space, {times, batch.time_weights}) / measure;
      const auto mean = [&](const auto& values) { return (values.square().colwise() * weights).sum(); };
      means += Eigen::Array4d(mean(v.value), mean(v.time), mean(v.gradient), mean(v.time_time));
    });
    squares_.norms.pde_at_time = {grid_.time.points, at_time.sqrt()};
    set_sizes(means);
  }

  void set_sizes(const Eigen::Array4d& means) {
    const double c2 = speed_squared_.evaluate(space_time_points(grid_.space, Array::Zero(1))).maxCoeff();
    const double length = problem_.domain->sides().minCoeff(), time = problem_.end_time;
    const double volume = problem_.domain->volume(), mantle = problem_.domain->surface() * time;
    const double gradient = means[2] + means[0] / (length * length), velocity = means[1] + c2 * gradient;
    Residuals& sizes = squares_.sizes;
    sizes.pde = volume * time * (means[3] + velocity * (c2 * gradient / (means[0] + 1e-300) + 1 / (time * time)));
    sizes.boundary = mantle * means[0];
    sizes.boundary_velocity = mantle * velocity;
    sizes.boundary_flux = mantle * c2 * c2 * gradient;
    sizes.periodicity = sizes.boundary + sizes.boundary_flux;
    sizes.initial = volume * means[0];
    sizes.initial_velocity = volume * velocity;
    sizes.initial_gradient = volume * gradient;
  }

  void add_initial() {
    const Batch batch{grid_.space, Array::Zero(1), Array::Ones(1)};
    const Points points = batch.points();
    const Jets v = field_.evaluate_grid(grid_.space, batch.times, JetOrder::first);
    const Formula& u0 = problem_.initial_displacement;
    add(&Residuals::initial, batch, v.value - u0.evaluate(points));
    add(&Residuals::initial_velocity, batch, v.time - problem_.initial_velocity.evaluate(points));
    for (unsigned axis = 0; axis < problem_.dimension(); ++axis)
      add(&Residuals::initial_gradient, batch,
          v.gradient.col(axis) - u0.derivative(space_variable(axis)).evaluate(points));
  }

  void add_dirichlet(const Batch& batch) {
    const Jets v = field_.evaluate_grid(batch.space, batch.times, JetOrder::velocity);
    const Table h =
        Program({problem_.boundary_value, problem_.boundary_value.derivative(Variable::t)}).evaluate(batch.points());
    add(&Residuals::boundary, batch, v.value - h.col(0));
    add(&Residuals::boundary_velocity, batch, v.time - h.col(1));
  }

  // v and its outward flux.
  std::pair<Array, Array> trace(const BoundaryRule& rule, const Array& times) const {
    Jets v = field_.evaluate_grid(rule, times, JetOrder::first);
    return {std::move(v.value), speed_squared_.evaluate(space_time_points(rule, times)) *
                                    (v.gradient * rule.normals.replicate(times.size(), 1)).rowwise().sum()};
  }

  void add_neumann(const Batch& batch, const BoundaryRule& rule) {
    add(&Residuals::boundary_flux, batch,
        trace(rule, batch.times).second - problem_.boundary_flux.evaluate(batch.points()));
  }

  void add_periodic(const Batch& batch, const BoundaryRule& lower, const BoundaryRule& upper) {
    const auto [below, above] = std::pair{trace(lower, batch.times), trace(upper, batch.times)};
    add(&Residuals::periodicity, batch, above.first - below.first);
    add(&Residuals::periodicity, batch, above.second + below.second);
  }

  const Problem& problem_;
  const Field& field_;
  const Grid& grid_;
  Formula speed_squared_;
  ScaledResiduals squares_;
};

} // namespace

ScaledResiduals measure_scaled_residuals(const Problem& problem, const Field& approximation, double tolerance,
                                         const Monitor& monitor) {
  ScaledResiduals result;
  const Settling settling = refine_until_settled(problem, approximation, tolerance, monitor, [&](const Grid& grid) {
    result = ResidualMeter(problem, approximation, grid).measure();
    Measurement measurement{Array(residual_kinds.size()), Array(residual_kinds.size())};
    for (std::size_t k = 0; k < residual_kinds.size(); ++k) {
      measurement.norms[k] = result.norms.*residual_kinds[k].norm;
      measurement.noise[k] = 1e-13 * result.sizes.*residual_kinds[k].norm;
    }
    return measurement;
  });
  result.norms.settling = settling;
  return result;
}

Residuals residuals_on_rule(const Problem& problem, const Field& approximation, Quadrature family,
                            const std::vector<Index>& points_per_axis) {
  return ResidualMeter(problem, approximation, Grid(problem, points_per_axis, family)).measure().norms;
}

} // namespace norms

Array pde_residual(const Problem& problem, const Points& points, const Jets& jets) {
  const Formula speed_squared = pow(problem.wave_speed, 2.0);
  std::vector<Formula> formulas{speed_squared, problem.damping, problem.nonlinearity - problem.source};
  for (unsigned axis = 0; axis < problem.dimension() && !speed_squared.constant(); ++axis)
    formulas.push_back(speed_squared.derivative(space_variable(axis)));
  const Table data = Program(formulas).evaluate(points, jets.value);
  Array residual =
      jets.time_time - data.col(0) * jets.space_space.rowwise().sum() + data.col(1) * jets.time + data.col(2);
  if (!speed_squared.constant())
    residual -= (data.rightCols(problem.dimension()) * jets.gradient).rowwise().sum();
  return residual;
}

Residuals measure_residuals(const Problem& problem, const Field& approximation, double tolerance,
                            const Monitor& monitor) {
  return norms::measure_scaled_residuals(problem, approximation, tolerance, monitor).norms;
}

} // namespace wavecert::compare
