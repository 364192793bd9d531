#include "training/ansatz.h"

#include <numbers>

namespace wavecert::pinn::fitting {
namespace {

/// `lifting` takes the Dirichlet data. `bubble` vanishes on the Dirichlet boundary, to first order, and nowhere else.
struct Extension {
  Formula lifting = 0.0, bubble = 1.0;
};

/// Transfinite interpolation, one axis at a time. It reads the boundary formula on the Dirichlet faces only.
Extension extend_from_box(const Problem& problem) {
  using std::numbers::pi;
  Extension extension;
  for (unsigned axis = 0; axis < problem.dimension(); ++axis) {
    const bool at_lower = problem.boundary_kind(2 * axis) == BoundaryKind::dirichlet;
    const bool at_upper = problem.boundary_kind(2 * axis + 1) == BoundaryKind::dirichlet;
    const Variable x = space_variable(axis);
    const double lower = problem.domain->lower()[axis], upper = problem.domain->upper()[axis];
    const Formula fraction = (x - Formula(lower)) * (1 / (upper - lower));
    const auto gap = [&](double face) {
      return problem.boundary_value.substitute(x, face) - extension.lifting.substitute(x, face);
    };
    if (at_lower && at_upper)
      extension = {extension.lifting + (1.0 - fraction) * gap(lower) + fraction * gap(upper),
                   extension.bubble * apply(Operation::sin, pi * fraction)};
    else if (at_lower || at_upper)
      extension = {extension.lifting + gap(at_lower ? lower : upper),
                   extension.bubble * apply(Operation::sin, pi / 2 * (at_lower ? fraction : 1.0 - fraction))};
  }
  return extension;
}

/// The boundary values as a formula in t, if samples show them to be the same all over the Dirichlet boundary.
std::optional<Formula> uniform_boundary_value(const Problem& problem, const Scales& scales) {
  const unsigned dimension = problem.dimension();
  const Points points =
      boundary_samples(problem, BoundaryKind::dirichlet, std::vector<Index>(dimension, 128 / dimension),
                       line_rule(Quadrature::gauss, 23, 0, problem.end_time).points);
  const Array values = problem.boundary_value.evaluate(points);
  const double rounding = 1e-13 * scales.amplitude;
  if ((values.abs() <= rounding).all())
    return Formula(0.0);
  Formula value = problem.boundary_value;
  for (unsigned axis = 0; axis < dimension; ++axis)
    value = value.substitute(space_variable(axis), points(0, axis));
  if (((values - value.evaluate(points)).abs() <= rounding).all())
    return value;
  return std::nullopt;
}

std::optional<Extension> extend_from_boundary(const Problem& problem, const Scales& scales) {
  if (problem.box())
    return extend_from_box(problem);
  if (std::ranges::none_of(problem.domain->boundary_ids(),
                           [&](unsigned id) { return problem.boundary_kind(id) == BoundaryKind::dirichlet; }))
    return Extension{};
  const Ball* ball = problem.ball();
  const std::optional<Formula> value = ball ? uniform_boundary_value(problem, scales) : std::nullopt;
  if (!value)
    return std::nullopt;
  Formula bubble = 1.0;
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    bubble = bubble - pow((space_variable(axis) - Formula(ball->center()[axis])) * (1 / ball->radius()), 2.0);
  return Extension{*value, bubble};
}

} // namespace

Ansatz make_ansatz(const Problem& problem, const Scales& scales, Constraints constraints) {
  if (constraints == Constraints::soft)
    return {0.0, scales.amplitude};
  const std::optional<Extension> extension = extend_from_boundary(problem, scales);
  const auto [lifting, bubble] = extension.value_or(Extension{});
  const Formula displacement = problem.initial_displacement - lifting.substitute(Variable::t, 0.0);
  const Formula velocity = problem.initial_velocity - lifting.derivative(Variable::t).substitute(Variable::t, 0.0);

  // The data hand over to the network within a period, so that N keeps the size of u at all times. The blend is
  // rational because N, which is divided by it, then gains no poles.
  const Formula t = Variable::t;
  const Formula growth = pow(scales.frequency / 2 * t, 2.0);
  const Formula fade = 1.0 / (1.0 + growth);
  return {lifting + fade * (displacement + t * velocity), scales.amplitude * growth * fade * bubble, true,
          extension.has_value()};
}

} // namespace wavecert::pinn::fitting
