#include "energy/lifting.h"

namespace wavecert::compare::energy {
namespace {

/// Scaled copies of the sphere's rule, from the inside out.
SpaceRule shell_rule(const Ball& ball, const BoundaryRule& sphere, const LineRule& fractions) {
  const Index size = sphere.size(), shells = fractions.points.size();
  SpaceRule rule;
  rule.coordinates.resize(size * shells, ball.dimension());
  rule.weights.resize(size * shells);
  for (Index k = 0; k < shells; ++k) {
    const double fraction = fractions.points[k];
    for (unsigned i = 0; i < ball.dimension(); ++i)
      rule.coordinates.col(i).segment(k * size, size) =
          ball.center()[i] + fraction * ball.radius() * sphere.normals.col(i);
    rule.weights.segment(k * size, size) =
        ball.radius() * fractions.weights[k] * std::pow(fraction, ball.dimension() - 1) * sphere.weights;
  }
  return rule;
}

/// With r the distance from the centre and R the radius, a mismatch μ on the sphere is extended as (r/R) μ.
class BallLifting final : public Lifting {
public:
  BallLifting(const Problem& problem, const BoundaryRule& sphere, const LineRule& fractions)
      : Lifting(shell_rule(*problem.ball(), sphere, fractions)), sphere_(sphere), fractions_(fractions.points),
        radius_(problem.ball()->radius()), is_dirichlet_(problem.is_all_dirichlet()),
        data_(is_dirichlet_ ? problem.boundary_value : problem.boundary_flux, problem.dimension()) {}

  void match_values(Jets& jets, const Array& times) const override {
    if (!is_dirichlet_)
      return;
    const Jets data = data_.evaluate_grid(sphere_, times, JetOrder::mixed);
    const Table normals = sphere_.normals.replicate(times.size(), 1);
    const auto match = [&](Array& values, const Array& target, Table& gradient, const Table& target_gradient) {
      const Array mismatch = trace(values) - target;
      const Table steepness = trace(gradient) - target_gradient;
      // The extension's gradient is constant along a radius: tangential as on the sphere, and μ/R outwards.
      const Array outward = mismatch / radius_ - (steepness * normals).rowwise().sum();
      subtract(values, mismatch, true);
      subtract(gradient, steepness + normals.colwise() * outward, false);
    };
    match(jets.value, data.value, jets.gradient, data.gradient);
    match(jets.time, data.time, jets.gradient_time, data.gradient_time);
    subtract(jets.time_time, trace(jets.time_time) - data.time_time, true);
  }

  void match_flux(fem::Flux& flux, const Array& times) const override {
    if (is_dirichlet_)
      return;
    const Jets data = data_.evaluate_grid(sphere_, times, JetOrder::velocity);
    const Table normals = sphere_.normals.replicate(times.size(), 1);
    const auto match = [&](Table& values, const Array& target) {
      Array mismatch = (trace(values) * normals).rowwise().sum() - target;
      subtract(values, normals.colwise() * mismatch, true);
      return mismatch;
    };
    subtract(flux.divergence, match(flux.value, data.value) * (sphere_.dimension() / radius_), false);
    match(flux.time, data.time);
  }

private:
  Table trace(const Eigen::Ref<Table>& values) const {
    const Index size = sphere_.size(), shells = fractions_.size();
    Table result(values.rows() / shells, values.cols());
    for (Index time = 0; time * size < result.rows(); ++time)
      result.middleRows(time * size, size) = values.middleRows((time * shells + shells - 1) * size, size);
    return result;
  }

  void subtract(Eigen::Ref<Table> values, const Table& mismatch, bool fades) const {
    const Index size = sphere_.size(), shells = fractions_.size();
    for (Index time = 0; time * size < mismatch.rows(); ++time)
      for (Index k = 0; k < shells; ++k)
        values.middleRows((time * shells + k) * size, size) -=
            (fades ? fractions_[k] : 1) * mismatch.middleRows(time * size, size);
  }

  BoundaryRule sphere_;
  Array fractions_;
  double radius_;
  bool is_dirichlet_;
  FormulaField data_;
};

} // namespace

std::unique_ptr<Lifting> ball_lifting(const Problem& problem, const std::vector<Index>& counts) {
  const LineRule inner = line_rule(Quadrature::gauss, *std::max_element(counts.begin(), counts.end()) / 2 + 1, 0, 1);
  LineRule fractions{Array(inner.points.size() + 1), Array(inner.points.size() + 1)};
  fractions.points << inner.points, 1;
  fractions.weights << inner.weights, 0;
  return std::make_unique<BallLifting>(problem, problem.domain->boundary_rules(Quadrature::gauss, counts).front(),
                                       fractions);
}

} // namespace wavecert::compare::energy
