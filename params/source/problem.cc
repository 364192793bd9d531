#include <wavecert/params/errors.h>
#include <wavecert/params/problem.h>

#include <fmt/format.h>

#include <sstream>

namespace wavecert {
namespace {

struct IdentityLine {
  std::string key, text;
  bool is_formula = false;
};

std::vector<IdentityLine> identity_lines(const Problem& problem) {
  const auto formula = [](const char* key, const Formula& value) { return IdentityLine{key, value.text(), true}; };
  return {{"Domain", problem.domain->identity()},
          formula("End time", problem.end_time),
          formula("Wave speed", problem.wave_speed),
          formula("Damping", problem.damping),
          formula("Nonlinearity", problem.nonlinearity),
          formula("Source", problem.source),
          formula("Initial displacement", problem.initial_displacement),
          formula("Initial velocity", problem.initial_velocity),
          formula("Boundary value", problem.boundary_value),
          formula("Boundary flux", problem.boundary_flux),
          {"Neumann boundaries", fmt::format("{}", fmt::join(problem.neumann_boundaries, ", "))},
          {"Periodic directions", fmt::format("{}", fmt::join(problem.periodic_directions, ", "))}};
}

// Parsing both sides lets another release write the same formula in another way.
bool is_same_formula(const std::string& a, const std::string& b) {
  try {
    return Formula::parse(a, {max_dimension}).text() == Formula::parse(b, {max_dimension}).text();
  } catch (const InputError&) {
    return false;
  }
}

} // namespace

BoundaryKind Problem::boundary_kind(unsigned id) const {
  return periodic_directions.contains(id / 2) ? BoundaryKind::periodic
         : neumann_boundaries.contains(id)    ? BoundaryKind::neumann
                                              : BoundaryKind::dirichlet;
}

Region Problem::region(Interval unknown) const {
  Region bounds;
  for (unsigned axis = 0; axis < dimension(); ++axis)
    bounds[space_variable(axis)] = {domain->lower()[axis], domain->upper()[axis]};
  bounds[Variable::t] = {0, end_time};
  bounds[Variable::u] = unknown;
  return bounds;
}

std::string problem_identity(const Problem& problem) {
  std::string identity;
  for (const IdentityLine& line : identity_lines(problem))
    identity += fmt::format("{} = {}\n", line.key, line.text);
  return identity;
}

std::optional<std::string> identity_difference(const Problem& problem, const std::string& stored_identity) {
  std::istringstream stored(stored_identity);
  for (const IdentityLine& line : identity_lines(problem)) {
    std::string text;
    if (!std::getline(stored, text) || !text.starts_with(line.key + " = "))
      return fmt::format("it does not record its {}", line.key);
    text.erase(0, line.key.size() + 3);
    if (text != line.text && !(line.is_formula && is_same_formula(text, line.text)))
      return fmt::format("its {} is '{:.100}', not '{:.100}'", line.key, text, line.text);
  }
  return std::nullopt;
}

} // namespace wavecert
