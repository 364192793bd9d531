#pragma once

#include "support.h"

#include <wavecert/fem/reference.h>

namespace wavecert::testing {

using Settings = std::vector<std::string>;

inline Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Settings unit_box(unsigned dimension) {
  return {"Dimension=" + std::to_string(dimension), "Lower corner=" + std::string("0,0,0", 2 * dimension - 1),
          "Upper corner=" + std::string("1,1,1", 2 * dimension - 1)};
}

inline Settings unit_ball(unsigned dimension) {
  return {"Dimension=" + std::to_string(dimension), "Domain=ball", "Radius=1",
          "Center=" + std::string("0,0,0", 2 * dimension - 1)};
}

inline Settings test_mesh(unsigned dimension, const std::string& name) {
  return {"Dimension=" + std::to_string(dimension), "Domain=mesh",
          "Mesh file=" + source_path("tests/data/meshes/" + name + ".msh").string()};
}

/// A problem whose data are made to fit a chosen solution.
struct Manufactured {
  /// `normal` holds the components of the outward normal on the Neumann boundary.
  Manufactured(const std::string& solution, const Settings& settings, const Settings& normal = {})
      : exact(Formula::parse(solution)), problem(parameters_with(settings).problem) {
    const Formula velocity = exact.derivative(Variable::t);
    problem.source = velocity.derivative(Variable::t) + problem.damping * velocity +
                     problem.nonlinearity.substitute(Variable::u, exact);
    for (unsigned axis = 0; axis < problem.dimension(); ++axis) {
      const Formula flux = pow(problem.wave_speed, 2.0) * exact.derivative(space_variable(axis));
      problem.source = problem.source - flux.derivative(space_variable(axis));
      if (axis < normal.size())
        problem.boundary_flux = problem.boundary_flux + Formula::parse(normal[axis]) * flux;
    }
    problem.initial_displacement = exact.substitute(Variable::t, 0.0);
    problem.initial_velocity = velocity.substitute(Variable::t, 0.0);
    problem.boundary_value = exact;
  }

  Formula exact;
  Problem problem;
};

struct TrueError {
  double l2, h1_l2;
};

inline TrueError true_error(const fem::Reference& reference, const Formula& exact) {
  const SpaceRule space = reference.cell_rule(reference.summary().degree + 2);
  const Array breaks = reference.time_breaks();
  const LineRule time = composite_gauss_rule(breaks, breaks.size() > 30 ? 2 : 4);
  const Jets found = reference.evaluate_grid(space, time.points, JetOrder::velocity);
  const Jets wanted = FormulaField(exact, reference.dimension()).evaluate_grid(space, time.points, JetOrder::velocity);
  const Array weights = space_time_weights(space, time);
  const double value = (weights * (found.value - wanted.value).square()).sum();
  return {std::sqrt(value), std::sqrt(value + (weights * (found.time - wanted.time).square()).sum())};
}

/// NaN if any entry is.
template <class Values>
double largest(const Values& values) {
  return values.abs().template maxCoeff<Eigen::PropagateNaN>();
}

inline ReferenceOptions with_tolerance(double tolerance) {
  ReferenceOptions options;
  options.tolerance = tolerance;
  return options;
}

inline ReferenceOptions with_resolution(unsigned degree, unsigned cells, unsigned steps, unsigned levels) {
  ReferenceOptions options;
  options.degree = degree;
  options.cells = {cells};
  options.time_steps = steps;
  options.extrapolation_levels = levels;
  return options;
}

} // namespace wavecert::testing
