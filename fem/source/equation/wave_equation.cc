#include "equation/wave_equation.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/point_text.h>

#include <fmt/core.h>

namespace wavecert::fem {
namespace {

// A node may lie on the boundary by a face that another rank holds.
std::vector<int> fixed_nodes(const Space& space, const Problem& problem) {
  Array marks = Array::Zero(space.node_count());
  for (const int node : face_nodes(space, problem, BoundaryKind::dirichlet).nodes)
    marks[node] = 1;
  space.partition->add_shared(marks.data());
  std::vector<int> nodes;
  for (int node = 0; node < marks.size(); ++node)
    if (marks[node] > 0)
      nodes.push_back(node);
  return nodes;
}

Table rows_of(const Table& table, const std::vector<int>& rows) {
  return table(rows, Eigen::all);
}

} // namespace

WaveEquation::WaveEquation(const Problem& wave_problem, const DataEquations& data, Space discretisation)
    : problem(wave_problem), space(std::move(discretisation)), nodes(node_rule(space, problem)),
      fixed(fixed_nodes(space, problem)),
      neumann(face_nodes(space, problem, BoundaryKind::neumann, problem.boundary_flux)),
      stiffness(space, squared_speeds(space, problem.wave_speed)),
      nonlinearity({problem.nonlinearity, problem.nonlinearity.derivative(Variable::u)}, nodes.coordinates),
      source(data.source, nodes.coordinates), boundary_value(data.boundary_value, rows_of(nodes.coordinates, fixed)),
      boundary_flux(data.boundary_flux, neumann.coordinates), shares(space.partition->shares()),
      shared_mass(shares * mass()),
      exact_boundary_({problem.boundary_value, problem.boundary_value.derivative(Variable::t)},
                      rows_of(nodes.coordinates, fixed)) {
  const auto at_free_nodes = [&](const char* key, Array values) {
    clear_fixed(values);
    throw_together([&] {
      for (Index node = 0; node < values.size(); ++node)
        if (!std::isfinite(values[node]))
          throw ComputationError(fmt::format(
              "Problem/{} is not finite at {}, a node of the reference's mesh. Write the formula so that it is "
              "defined everywhere.",
              key, point_text(space_time_points({nodes.coordinates.row(node)}, Array::Zero(1)).transpose(), false)));
    });
    return values;
  };
  damping = at_free_nodes("Damping", values_at(problem.damping, nodes.coordinates));
  initial_displacement =
      at_free_nodes("Initial displacement", values_at(problem.initial_displacement, nodes.coordinates));
  initial_velocity = at_free_nodes("Initial velocity", values_at(problem.initial_velocity, nodes.coordinates));
  at_free_nodes("Source", source.initial_state().col(0));
  impose_boundary(0, initial_displacement, initial_velocity);
}

void WaveEquation::clear_fixed(Array& values) const {
  for (const int node : fixed)
    values[node] = 0;
}

void WaveEquation::impose_boundary(double time, Array& displacement, Array& velocity) const {
  Array values(fixed.size()), rates(fixed.size());
  exact_boundary_.run(time, nullptr, std::array{values.data(), rates.data()});
  for (std::size_t k = 0; k < fixed.size(); ++k) {
    displacement[fixed[k]] = values[k];
    velocity[fixed[k]] = rates[k];
  }
}

} // namespace wavecert::fem
