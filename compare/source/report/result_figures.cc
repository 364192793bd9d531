#include "report/result_figures.h"

#include "report/line_plot.h"
#include "report/slices.h"

#include <fmt/format.h>

namespace wavecert::compare::report {
namespace {

constexpr std::size_t most_samples = 400;

const char* solution_label(const Results& results) {
  return results.reference ? "Reference" : "Exact solution";
}

/// The rows for all that the results hold, with the maps of each slice side by side.
std::vector<MapRow> field_rows(const Results& results, const std::vector<Slice>& slices) {
  std::vector<MapRow> rows;
  const auto add = [&](const char* label, const Field* field) {
    if (!field)
      return;
    rows.push_back({label, {}});
    for (const Slice& slice : slices)
      for (Map& map : sample_maps(results.problem, *field, slice))
        rows.back().maps.push_back(std::move(map));
  };
  add(solution_label(results), shown_solution(results));
  add("Network", results.network.get());
  if (rows.size() == 2)
    rows.push_back({"Difference", difference(rows[1].maps, rows[0].maps), true});
  return rows;
}

Figure profile_figure(const Results& results, const Array& times) {
  const Domain& domain = *results.problem.domain;
  const SpacePoints space = tensor_points({Array::LinSpaced(257, domain.lower()[0], domain.upper()[0])});
  const auto values = [&](const Field& field) -> Table {
    return field.evaluate_grid(space, times, JetOrder::velocity).value.reshaped(space.size(), times.size());
  };
  const auto panel = [&](const char* title, const Table& table) {
    Panel result{title, {"x"}, {""}};
    for (Index time = 0; time < times.size(); ++time) {
      result.lines.push_back({fmt::format("t = {:.3g}", times[time]), static_cast<unsigned>(time)});
      for (Index point = 0; point < space.size(); ++point)
        result.lines.back().samples.push_back({space.coordinates(point, 0), table(point, time)});
    }
    return result;
  };
  const Field* solution = shown_solution(results);
  const Table first = values(solution ? *solution : *results.network);
  std::vector<Panel> panels{panel(solution ? solution_label(results) : "Network", first)};
  if (solution && results.network)
    panels.push_back(panel("Difference", values(*results.network) - first));
  return line_figure("profiles", "Profiles at several times.", panels);
}

/// Three planes through the place of the largest error.
Figure worst_point_figure(const Results& results, const Array& worst) {
  const Index dimension = worst.size() - 1;
  const Array place = worst.head(dimension), time = worst.tail(1);
  std::vector<MapRow> rows = field_rows(results, {{place, time, 0, 1}, {place, time, 0, 2}, {place, time, 1, 2}});
  for (Map& map : rows.front().maps)
    map.title = fmt::format("{}–{} plane", map.across.label, map.up.label);
  return map_figure("worst_point",
                    fmt::format("Three slices through ({:.3g}) at t = {:.3g}, where the error is largest.",
                                fmt::join(place, ", "), time[0]),
                    rows);
}

std::vector<Sample> samples(const Curve& curve) {
  std::vector<Sample> result;
  for (Index index = 0; index < curve.times.size(); ++index)
    result.push_back({curve.times[index], curve.values[index]});
  return result;
}

/// Curves that start at zero would stretch a logarithmic axis without end.
Axis logarithmic_axis(const std::string& label, const Curve& lowest) {
  Axis axis{label, Scale::logarithmic};
  if (lowest.values.size() > 0)
    axis.floor = lowest.values.maxCoeff() / 30;
  return axis;
}

} // namespace

const Field* shown_solution(const Results& results) {
  return results.reference ? results.reference.get() : results.solution.get();
}

std::vector<Figure> field_figures(const Results& results) {
  const Field* solution = shown_solution(results);
  if (!solution && !results.network)
    return {};
  const Slice slice = representative_slice(results.problem, solution ? *solution : *results.network, 5);
  const std::vector<MapRow> rows = field_rows(results, {slice});
  const unsigned dimension = results.problem.dimension();
  const std::string caption =
      fmt::format("The displacement {}.{}{}", dimension == 1 ? "in space and time" : "at five times",
                  rows.size() > 1 ? " The difference is the network minus the solution, on a scale of its own." : "",
                  slice_position(slice));

  std::vector<Figure> figures{map_figure("fields", caption, rows)};
  if (dimension == 1)
    figures.push_back(profile_figure(results, slice.times));
  if (dimension >= 3 && results.error && results.error->worst_point.size() == dimension + 1)
    figures.push_back(worst_point_figure(results, results.error->worst_point));
  return figures;
}

Figure error_figure(const Results& results) {
  const Axis time{"t"};
  std::vector<Panel> panels;
  if (results.error)
    panels.push_back({"Error",
                      time,
                      logarithmic_axis("norm of the error", results.error->at_time),
                      {{"√(‖e‖² + ‖∂e/∂t‖²) at t", 1, Stroke::solid, samples(results.error->at_time)},
                       {"H¹(0,t;L²)", 0, Stroke::solid, samples(results.error->until_time)}}});
  if (results.residuals)
    panels.push_back({"PDE residual",
                      time,
                      logarithmic_axis("norm of the residual", results.residuals->pde_at_time),
                      {{"L²(Ω) at t", 2, Stroke::solid, samples(results.residuals->pde_at_time)}}});
  return line_figure("over_time", "Norms over time, numerically evaluated.", panels);
}

Figure bounds_figure(const Results& results) {
  const double end_time = results.problem.end_time;
  const char* norm = "H¹(0,t;L²) norm";
  Panel near{"Bounds near the error", {"t"}, {norm, Scale::logarithmic}},
      all{"All bounds", {"t"}, {norm, Scale::exponent}};
  const auto add = [&](Line line, bool is_near) {
    all.lines.push_back(line);
    for (Sample& sample : line.samples)
      sample.y = std::pow(10.0, sample.y);
    if (is_near)
      near.lines.push_back(line);
  };

  double lowest = INFINITY;
  if (results.error && results.error->h1_l2 > 0) {
    lowest = std::log10(results.error->h1_l2);
    add({"Error", 0, Stroke::solid,
         samples({results.error->until_time.times, results.error->until_time.values.log10()})},
        true);
  }
  const std::size_t error_lines = all.lines.size();
  for (const NamedBound& each : results.bounds)
    if (each.bound.log10 && std::isfinite(*each.bound.log10))
      lowest = std::min(lowest, *each.bound.log10);

  unsigned colour = 0;
  for (const NamedBound& each : results.bounds) {
    ++colour;
    if (!each.bound.log10)
      continue;
    Line line{each.title, colour, Stroke::solid, samples(each.bound.log10_over_time)};
    if (line.samples.empty())
      line.samples = {{end_time, *each.bound.log10}};
    add(line, *each.bound.log10 <= std::min(lowest + near_decades, 300.0));
  }
  if (all.lines.size() == error_lines)
    return {};

  near.y.floor = std::pow(10.0, lowest - 1.5);
  all.y.floor = lowest - 1.5;
  std::vector<Panel> panels;
  if (near.lines.size() > error_lines)
    panels.push_back(near);
  if (near.lines.size() < all.lines.size())
    panels.push_back(all);
  if (panels.size() == 1)
    panels.front().title = "Bounds over time";
  return line_figure("bounds",
                     results.error
                         ? "Each bound on the error up to time t, against the measured error."
                         : "Each bound on the error up to time t. There is no reference to measure the error.",
                     panels);
}

Figure training_figure(const pinn::TrainingSummary& training) {
  const std::vector<pinn::TrainingStep>& history = training.history;
  const std::size_t stride = history.size() / most_samples + 1;
  const auto checked =
      std::ranges::count_if(history, [](const auto& step) { return step.unseen_residual.has_value(); });
  const std::size_t unseen_stride = static_cast<std::size_t>(checked) / most_samples + 1;
  const auto panel = [&](const char* title, const char* label, double (*abscissa)(const pinn::TrainingStep&)) {
    Line seen{"On the training points", 1}, unseen{"On unseen points", 2};
    std::size_t unseen_index = 0;
    for (std::size_t index = 0; index < history.size(); ++index) {
      const pinn::TrainingStep& step = history[index];
      const bool last = index + 1 == history.size();
      if (index % stride == 0 || last)
        seen.samples.push_back({abscissa(step), step.residual});
      if (step.unseen_residual && (unseen_index++ % unseen_stride == 0 || last))
        unseen.samples.push_back({abscissa(step), *step.unseen_residual});
    }
    return Panel{title, {label}, {"residual", Scale::logarithmic}, {seen, unseen}};
  };
  return line_figure("training",
                     "The square root of the loss. A gap between the curves means that the network fits its training "
                     "points better than the equation.",
                     {panel("By iteration", "iteration", [](const auto& step) -> double { return step.iteration; }),
                      panel("By wall time", "seconds", [](const auto& step) { return step.seconds; })});
}

} // namespace wavecert::compare::report
