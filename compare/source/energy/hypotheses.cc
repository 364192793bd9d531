#include "energy/hypotheses.h"

#include "energy/history.h"

#include <wavecert/params/mesh.h>
#include <wavecert/params/regularity.h>

#include <fmt/format.h>

namespace wavecert::compare::energy {
namespace {

/// Under this fraction of the data's size, a mismatch among them counts as rounding.
constexpr double data_rounding = 1e-9;

std::vector<Index> probe_counts(const Problem& problem) {
  constexpr std::array<Index, max_dimension> counts = {64, 48, 16, 8, 6};
  std::vector<Index> result(problem.dimension(), counts.at(problem.dimension() - 1));
  return result;
}

Array probe_times(const Problem& problem) {
  return line_rule(Quadrature::gauss, 17, 0, problem.end_time).points;
}

void require_smooth(const Formula& formula, const Problem& problem, unsigned order, const char* failure) {
  if (find_kink(formula, problem, order))
    throw NoCertificate(failure);
}

/// The formula with the coordinate of a box's face put in.
Formula on_boundary(const Formula& formula, const Problem& problem, unsigned id) {
  if (!problem.box())
    return formula;
  const Array& corner = id % 2 == 0 ? problem.domain->lower() : problem.domain->upper();
  return formula.substitute(space_variable(id / 2), corner[id / 2]);
}

double largest(const Array& values) {
  return values.abs().maxCoeff<Eigen::PropagateNaN>();
}

/// Whether the formula's limit at a face of the box, or at a vertex of the mesh, differs from its value there.
/// find_kink() sees only jumps that have two sides.
bool jumps_at_rim(const Formula& formula, const Problem& problem, const Array& times) {
  constexpr double depth = 1e-11, visible = 1e-5;
  if (formula.kink_arguments().empty())
    return false;
  std::vector<Points> rims, insides;
  if (problem.box()) {
    for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, probe_counts(problem))) {
      rims.push_back(space_time_points(rule, times));
      insides.push_back(
          space_time_points({rule.coordinates - depth * problem.domain->sides()[rule.id / 2] * rule.normals}, times));
    }
  } else if (const auto* mesh = dynamic_cast<const Mesh*>(problem.domain.get())) {
    for (const auto& [cell, face, id] : mesh->boundary_faces()) {
      std::vector<unsigned> vertices;
      for (unsigned k = 0; k < mesh->cells()[cell].size(); ++k)
        if ((k >> face / 2 & 1U) == face % 2)
          vertices.push_back(mesh->cells()[cell][k]);
      const Table corners = mesh->vertices()(vertices, Eigen::all);
      rims.push_back(space_time_points({corners}, times));
      insides.push_back(space_time_points({corners - depth * (corners.rowwise() - corners.colwise().mean())}, times));
    }
  }
  const Program program({formula});
  double jump = 0, size = 0;
  for (std::size_t k = 0; k < rims.size(); ++k) {
    const Array at_rim = program.evaluate(rims[k]), inside = program.evaluate(insides[k]);
    jump += largest(at_rim - inside);
    size += largest(at_rim) + largest(inside);
  }
  const SpaceRule interior = problem.domain->interior_rule(Quadrature::gauss, probe_counts(problem));
  return !(jump <= visible * (size + largest(program.evaluate(space_time_points(interior, times)))));
}

/// Quadrature cannot tell whether an unbounded gradient is square integrable.
bool has_cusp(const Formula& formula, const Problem& problem) {
  for (unsigned axis = 0; axis < problem.dimension() && find_kink(formula, problem, 1); ++axis)
    if (!std::isfinite(enclose(formula.derivative(space_variable(axis)), problem.region(), 1).magnitude()))
      return true;
  return false;
}

} // namespace

void check_data(const Problem& problem) {
  const Formula& start = problem.initial_displacement;
  require_smooth(start, problem, 0, "the initial displacement jumps, so the solution has no finite energy");

  const Array times = probe_times(problem), zero = Array::Constant(1, just_after_start);
  if (jumps_at_rim(start, problem, zero) || has_cusp(start, problem))
    throw NoCertificate("the gradient of the initial displacement could not be bounded");
  if (jumps_at_rim(problem.wave_speed, problem, zero))
    throw NoCertificate("the wave speed jumps at the boundary");
  const SpaceRule interior = problem.domain->interior_rule(Quadrature::gauss, probe_counts(problem));
  const auto size_of = [](const Formula& formula, const SpacePoints& points, const Array& at) {
    return largest(formula.evaluate(space_time_points(points, at)));
  };
  const double span = std::min(problem.end_time, problem.domain->diameter());
  const double data_size = size_of(start, interior, zero) + span * size_of(problem.initial_velocity, interior, zero) +
                           span * span * size_of(problem.source, interior, times);

  for (const BoundaryRule& rule : problem.domain->boundary_rules(Quadrature::gauss, probe_counts(problem))) {
    const auto jump = [&](const Formula& formula, unsigned axis) {
      return on_boundary(formula, problem, 2 * axis) - on_boundary(formula, problem, 2 * axis + 1);
    };
    const BoundaryKind kind = problem.boundary_kind(rule.id);
    const Formula value = kind == BoundaryKind::dirichlet ? on_boundary(problem.boundary_value, problem, rule.id) : 0.0;
    const double tolerance = data_rounding * (data_size + size_of(value, rule, times));
    const auto require_zero = [&](const Formula& mismatch, const Array& at, const char* what) {
      if (const double size = size_of(mismatch, rule, at); !(size <= tolerance))
        throw NoCertificate(
            fmt::format("{} on boundary {} (by {:.2g}), so the solution has no finite energy", what, rule.id, size));
    };
    if (kind == BoundaryKind::neumann) {
      require_smooth(on_boundary(problem.boundary_flux, problem, rule.id), problem, 0, "the boundary flux jumps");
    } else if (kind == BoundaryKind::periodic) {
      require_zero(jump(start, rule.id / 2), zero, "the initial displacement is not periodic");
    } else {
      require_smooth(value, problem, 1, "the boundary value has a kink, which its lifting would copy");
      if (jumps_at_rim(value, problem, times))
        throw NoCertificate("the boundary value jumps at an edge, so the solution has no finite energy");
      require_zero(start - value, zero, "the initial displacement misses the boundary value");
      for (const unsigned axis : problem.periodic_directions)
        require_zero(jump(value, axis), times, "the boundary value is not periodic");
    }
  }
}

void check_network(const Problem& problem, const pinn::Network& network) {
  if (const auto kink = network.kink())
    throw NoCertificate(fmt::format("the network has a kink ({}), which no residual sees", *kink));
  if (const pinn::Perceptron* perceptron = network.perceptron())
    for (const Formula& formula : {perceptron->offset, perceptron->factor})
      require_smooth(formula, problem, 1, "the network's exact constraints have a kink, which no residual sees");
  require_smooth(problem.wave_speed, problem, 0, "the wave speed jumps, and no residual sees the flux jump with it");
}

} // namespace wavecert::compare::energy
