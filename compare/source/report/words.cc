#include "report/words.h"

#include "report/slices.h"
#include "verdict/phrases.h"

#include <fmt/format.h>

namespace wavecert::compare::report {
namespace {

std::string domain_words(const Problem& problem) {
  const Domain& domain = *problem.domain;
  if (const Ball* ball = problem.ball())
    return fmt::format("the ball of radius {:g} about ({:g})", ball->radius(), fmt::join(ball->center(), ", "));
  std::vector<std::string> sides;
  for (unsigned axis = 0; axis < domain.dimension(); ++axis)
    sides.push_back(fmt::format("({:g}, {:g})", domain.lower()[axis], domain.upper()[axis]));
  return fmt::format("{}{}", problem.box() ? "" : "a mesh inside ", fmt::join(sides, " × "));
}

} // namespace

std::string number(double value) {
  const double size = std::abs(value);
  return size == 0 || (size >= 0.01 && size < 999.5) ? fmt::format("{:.3g}", value) : fmt::format("{:.2e}", value);
}

std::string power_of_ten(double exponent) {
  return std::isnormal(std::pow(10.0, exponent)) ? number(std::pow(10.0, exponent)) : power_text(exponent);
}

Html numeral(const std::string& text) {
  return element("span class=numeral", text);
}

Html numeral(double value) {
  return numeral(number(value));
}

std::string words(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string evidence_words(Evidence evidence) {
  switch (evidence) {
  case Evidence::rigorous: return "rigorous";
  case Evidence::conditional: return "numerically evaluated, conditional";
  default: return "numerically evaluated";
  }
}

std::string residual_title(const std::string& key) {
  return key == "pde" ? "PDE" : static_cast<char>(std::toupper(key.front())) + words(key.substr(1));
}

Html problem_html(const Problem& problem, const ParameterFile& file) {
  std::vector<HtmlRow> rows{{"Domain", fmt::format("{}, until T = {:g}", domain_words(problem), problem.end_time)}};
  if (const ParameterFile::Entry* constants = file.find("Problem/Constants"); constants && !constants->text.empty())
    rows.push_back({"Constants", element("code", constants->text)});
  const auto add = [&](const std::string& key, const std::string& symbol, const Formula& formula) {
    const ParameterFile::Entry* entry = file.find("Problem/" + key);
    rows.push_back({key + " " + symbol, element("code", entry && !entry->text.empty() ? entry->text : formula.text())});
  };
  add("Wave speed", "c", problem.wave_speed);
  add("Damping", "a", problem.damping);
  add("Nonlinearity", "f", problem.nonlinearity);
  add("Source", "g", problem.source);
  add("Initial displacement", "", problem.initial_displacement);
  add("Initial velocity", "", problem.initial_velocity);
  if (std::ranges::any_of(problem.domain->boundary_ids(),
                          [&](unsigned id) { return problem.boundary_kind(id) == BoundaryKind::dirichlet; }))
    add("Boundary value", "", problem.boundary_value);
  if (!problem.neumann_boundaries.empty())
    add("Boundary flux", fmt::format("on {}", fmt::join(problem.neumann_boundaries, ", ")), problem.boundary_flux);
  for (const unsigned axis : problem.periodic_directions)
    rows.push_back({"Periodic in", axis_name(axis, problem.dimension())});
  return element("p class=equation",
                 Html::raw("u<sub>tt</sub> − div(c<sup>2</sup>∇u) + a u<sub>t</sub> + f(x, u) = g(x, t)")) +
         table({}, rows);
}

std::pair<std::string, std::string> verdict_words(Verdict verdict) {
  switch (verdict) {
  case Verdict::ok: return {"No check failed", "plain"};
  case Verdict::failed: return {"A check failed", "bad"};
  default: return {"Inconclusive", "doubt"};
  }
}

} // namespace wavecert::compare::report
