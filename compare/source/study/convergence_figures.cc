#include "norms/residual_table.h"
#include "report/line_plot.h"
#include "report/result_figures.h"
#include "report/words.h"
#include "study/figures.h"
#include "study/statistics.h"
#include "study/summary.h"

#include <fmt/core.h>

namespace wavecert::compare::studies {
namespace {

using report::Line;
using report::Panel;
using report::Scale;

constexpr const char* spread_sentence = " Marks are means over the seeds, geometric where a bound has a panel of its "
                                        "own. Bars reach from the least to the greatest.";

bool is_numeric(const StudySeries& series) {
  return std::ranges::any_of(series.points, [](const StudyPoint& point) { return point.abscissa.has_value(); });
}

/// Values that are not numbers stand at 0, 1, 2, ...
double position(const StudySeries& series, std::size_t index) {
  return is_numeric(series) ? series.points[index].abscissa.value_or(NAN) : static_cast<double>(index);
}

report::Axis sweep_axis(const StudySeries& series) {
  constexpr std::size_t most_ticks = 8;
  report::Axis axis{series.abscissa};
  std::vector<double> places;
  for (std::size_t index = 0; index < series.points.size(); ++index)
    if (const double place = position(series, index); std::isfinite(place)) {
      places.push_back(place);
      if (index % ((series.points.size() - 1) / most_ticks + 1) == 0)
        axis.ticks.emplace_back(place, is_numeric(series) ? fmt::format("{:.6g}", place)
                                                          : fmt::format("{:.16}", label(series.points[index].values)));
    }
  bool evenly_spaced = true;
  for (std::size_t index = 2; index < places.size(); ++index)
    evenly_spaced = evenly_spaced && std::abs((places[index] - places[index - 1]) / (places[1] - places[0]) - 1) < 1e-9;
  if (!evenly_spaced && std::ranges::min(places) > 0)
    axis.scale = Scale::logarithmic;
  return axis;
}

report::Sample sample(double x, const Statistics& each) {
  return {x, each.mean, each.count > 1 ? std::optional(std::pair(each.least, each.most)) : std::nullopt};
}

Line sweep_line(const StudySeries& series, const std::string& name, unsigned colour,
                const std::function<const Statistics*(const StudyPoint&)>& select) {
  Line line{name, colour, report::Stroke::marked};
  for (std::size_t index = 0; index < series.points.size(); ++index)
    if (const Statistics* each = select(series.points[index]))
      line.samples.push_back(sample(position(series, index), *each));
  return line;
}

Line quantity_line(const StudySeries& series, const std::string& name, unsigned colour, const std::string& quantity) {
  return sweep_line(series, name, colour, [&](const StudyPoint& point) { return find(point, quantity); });
}

/// Whether a bound stays near enough to the error to share its panel.
bool stays_near(const StudySeries& series, const std::string& bound) {
  const std::string main = main_quantity(series).key;
  return std::ranges::all_of(series.points, [&](const StudyPoint& point) {
    const Statistics *exponent = find(point, "bounds." + bound + ".log10"), *error = find(point, main);
    return !exponent || (error && exponent->most <= std::log10(error->mean) + report::near_decades);
  });
}

/// All quantities of one series.
std::vector<Panel> series_panels(const StudySeries& series, const std::string& title) {
  Panel near{title.empty() ? "Errors and bounds" : title, sweep_axis(series), {"norm", Scale::logarithmic}};
  Panel far{label({title, "Bounds far from the error"}), near.x, {"norm", Scale::exponent}};
  near.lines = {quantity_line(series, "H¹(0,T;L²) error", 0, "error.h1_l2"),
                quantity_line(series, "L² error", 7, "error.l2")};
  if (series.command == StudyCommand::solve) {
    near.lines.push_back(quantity_line(series, "Estimated error", 1, "reference.error_estimate"));
    near.lines.push_back(quantity_line(series, "Bound on the error", 2, "reference.bound"));
  } else {
    near.lines.push_back(quantity_line(series, "Training error", 5, "training.error"));
  }
  unsigned colour = 0;
  for (const StudyBound& bound : evaluated_bounds(series)) {
    const bool is_near = stays_near(series, bound.key);
    (is_near ? near : far)
        .lines.push_back(
            quantity_line(series, bound.title, ++colour, "bounds." + bound.key + (is_near ? ".value" : ".log10")));
  }
  return {near, far};
}

/// One panel for each quantity, with a line for each series.
std::vector<Panel> quantity_panels(const StudyResults& results) {
  std::vector<Panel> panels;
  const StudySeries& first = results.series.front();
  const auto add = [&](const std::string& title, const std::string& quantity, Scale scale = Scale::logarithmic) {
    panels.push_back({title, sweep_axis(first), {"norm", scale}});
    unsigned colour = 0;
    for (const StudySeries& series : results.series)
      panels.back().lines.push_back(quantity_line(series, series_label(results, series), ++colour, quantity));
  };
  add("H¹(0,T;L²) error", "error.h1_l2");
  add("L² error", "error.l2");
  if (first.command == StudyCommand::solve) {
    add("Estimated H¹(0,T;L²) error", "reference.error_estimate");
    add("Bound on the H¹(0,T;L²) error", "reference.bound");
  } else {
    add("PDE residual", "residuals.pde");
  }
  for (const StudyBound& bound : evaluated_bounds(first))
    add(bound.title, "bounds." + bound.key + ".log10", Scale::exponent);
  return panels;
}

bool has_spread(const StudyResults& results) {
  return std::ranges::any_of(results.series,
                             [](const StudySeries& each) { return each.points.front().runs.size() > 1; });
}

} // namespace

report::Figure convergence_figure(const StudyResults& results) {
  const StudySeries& first = results.series.front();
  const bool comparable =
      results.series.size() > 1 &&
      std::ranges::all_of(results.series, [&](const StudySeries& each) { return each.command == first.command; });
  std::vector<Panel> panels;
  if (comparable)
    panels = quantity_panels(results);
  else
    for (const StudySeries& series : results.series)
      std::ranges::copy(series_panels(series, series_label(results, series)), std::back_inserter(panels));
  return report::line_figure(
      "convergence", std::string("Errors and bounds along the sweep.") + (has_spread(results) ? spread_sentence : ""),
      panels);
}

report::Figure training_error_figure(const StudyResults& results) {
  std::vector<Panel> panels;
  for (const StudySeries& series : results.series) {
    if (series.command == StudyCommand::solve)
      continue;
    const std::string name = series_label(results, series);
    Panel parts{
        label({name, "Training error"}), sweep_axis(series), {"norm on the training points", Scale::logarithmic}};
    parts.lines.push_back(quantity_line(series, "Total", 0, "training.error"));
    double least_total = INFINITY;
    for (const report::Sample& each : parts.lines.front().samples)
      least_total = std::min(least_total, each.y);
    unsigned colour = 0;
    for (const norms::ResidualKind& each : norms::residual_kinds) {
      Line line = quantity_line(series, report::residual_title(each.key), ++colour,
                                std::string("training.residuals.") + each.key);
      // Exact constraints leave only rounding errors.
      if (std::ranges::any_of(line.samples, [&](const report::Sample& point) { return point.y > 1e-5 * least_total; }))
        parts.lines.push_back(line);
    }
    panels.push_back(parts);
    panels.push_back({label({name, "Training time"}),
                      parts.x,
                      {"seconds"},
                      {sweep_line(series, "Wall time", 1,
                                  [&](const StudyPoint& point) { return method_seconds(point, series.command); })}});
  }
  return report::line_figure(
      "training_error", "The square root of the loss, the residuals in it, and the time to train one network.", panels);
}

report::Figure cost_figure(const StudyResults& results) {
  Panel panel{"Error against wall time", {"seconds", Scale::logarithmic}, {"H¹(0,T;L²) error", Scale::logarithmic}};
  for (const StudySeries& series : results.series) {
    const std::string name = series_label(results, series);
    Line line{name.empty() ? "Error" : name, static_cast<unsigned>(panel.lines.size() + 1), report::Stroke::marked};
    for (const StudyPoint& point : series.points) {
      const Statistics *error = find(point, "error.h1_l2"), *seconds = method_seconds(point, series.command);
      if (error && seconds)
        line.samples.push_back(sample(seconds->mean, *error));
    }
    panel.lines.push_back(line);
  }
  return report::line_figure("cost", "Only solving or training is timed, not the measuring of errors and bounds.",
                             {panel});
}

} // namespace wavecert::compare::studies
