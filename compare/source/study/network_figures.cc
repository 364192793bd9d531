#include "report/slices.h"
#include "study/figures.h"
#include "study/summary.h"

#include <fmt/core.h>

namespace wavecert::compare::studies {
namespace {

constexpr Index most_marks = 2500; // in one panel; more would hide each other

/// The first seed's network at one point of the sweep.
struct Shown {
  std::string name;
  const Parameters* parameters;
  std::shared_ptr<const pinn::Network> network;
};

/// Those of the first series that has networks, as far as they solve the same problem.
std::vector<Shown> shown_networks(const Plan& plan, const StudyResults& results, const Runner& runner) {
  std::vector<Shown> shown;
  for (const StudySeries& series : results.series) {
    for (const StudyPoint& point : series.points) {
      const Parameters& parameters = plan.jobs.at(point.runs.front().folder).parameters;
      if (!shown.empty() && problem_identity(parameters.problem) != problem_identity(shown.front().parameters->problem))
        continue;
      const std::string name = plan.options.abscissa == StudyAbscissa::points
                                   ? fmt::format("{:g} points", point.abscissa.value_or(NAN))
                                   : fmt::format("{:.24}", label(results.sweep_keys, point.values));
      if (auto network = runner.network(point.runs.front(), parameters.problem))
        shown.push_back({name.empty() ? "Network" : name, &parameters, std::move(network)});
    }
    if (!shown.empty())
      break;
  }
  return shown;
}

void add_fields(std::vector<report::Figure>& figures, std::vector<Shown> ends, const Field* solution) {
  if (ends.size() > 2)
    ends = {ends.front(), ends.back()};
  const Problem& problem = ends.front().parameters->problem;
  const report::Slice slice = report::representative_slice(problem, solution ? *solution : *ends.back().network, 3);
  std::vector<report::MapRow> fields, errors;
  if (solution)
    fields.push_back({"Solution", report::sample_maps(problem, *solution, slice)});
  for (const Shown& each : ends) {
    fields.push_back({each.name, report::sample_maps(problem, *each.network, slice)});
    if (solution)
      errors.push_back({each.name, report::difference(fields.back().maps, fields.front().maps), true});
  }
  const std::string where = report::slice_position(slice);
  figures.push_back(
      report::map_figure("networks", "The first seed's networks at the ends of the sweep." + where, fields));
  if (solution)
    figures.push_back(report::map_figure(
        "errors", "The same networks minus the solution. Each row has a scale of its own." + where, errors));
}

report::PointCloud training_cloud(const Shown& shown, const SpaceRule& inside, const Array& times) {
  const Domain& domain = *shown.parameters->problem.domain;
  Points boundary(0, 3);
  for (const BoundaryRule& rule :
       domain.boundary_rules(shown.parameters->training.quadrature, {times.size(), times.size()})) {
    const Points face = space_time_points(rule, times);
    boundary.conservativeResize(boundary.rows() + face.rows(), 3);
    boundary.bottomRows(face.rows()) = face;
  }
  return {shown.name,
          {{"inside", space_time_points(inside, times)},
           {"boundary", boundary},
           {"t = 0", space_time_points(inside, Array::Zero(1))}}};
}

void add_training_points(std::vector<report::Figure>& figures, const std::vector<Shown>& shown) {
  const Problem& problem = shown.front().parameters->problem;
  const unsigned dimension = problem.dimension();
  report::MapRow row{"Network", {}};
  std::vector<report::PointCloud> clouds;
  for (const Shown& each : shown) {
    const TrainingOptions& training = each.parameters->training;
    const Index count = training.points_per_axis.value_or(0);
    if (count == 0 || count * count > most_marks || row.maps.size() == (dimension == 1 ? 3 : 4))
      continue;
    const SpaceRule inside = problem.domain->interior_rule(training.quadrature, std::vector<Index>(dimension, count));
    const Array times = line_rule(training.quadrature, count, 0, problem.end_time).points;
    report::Map map = report::sample_maps(problem, *each.network, {problem.domain->lower(), times.head(1)}).front();
    map.title = label({each.name, map.title});
    map.marks = dimension == 1 ? Table(space_time_points(inside, times).rowwise().reverse()) : inside.coordinates;
    row.maps.push_back(std::move(map));
    if (dimension == 2 && inside.size() * count <= most_marks && clouds.size() < 2)
      clouds.push_back(training_cloud(each, inside, times));
  }
  if (!row.maps.empty())
    figures.push_back(report::map_figure("training_points",
                                         dimension == 1
                                             ? "The interior training points, over the network."
                                             : "The training points of the first time slice, over the network.",
                                         {row}));
  if (!clouds.empty())
    figures.push_back(
        report::point_cloud_figure("space_time_points", "The training points in space and time.", clouds));
}

} // namespace

std::vector<report::Figure> network_figures(const Plan& plan, const StudyResults& results, Runner& runner) {
  const std::vector<Shown> shown = shown_networks(plan, results, runner);
  if (shown.empty())
    return {};
  std::vector<report::Figure> figures;
  const Parameters& last = *shown.back().parameters;
  if (plan.options.abscissa == StudyAbscissa::points && last.problem.dimension() <= 2)
    add_training_points(figures, shown);
  add_fields(figures, shown, runner.solution(last).get());
  return figures;
}

} // namespace wavecert::compare::studies
