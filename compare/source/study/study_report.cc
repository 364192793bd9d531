#include "study/study_report.h"

#include "report/page.h"
#include "report/words.h"
#include "study/figures.h"
#include "study/statistics.h"
#include "study/summary.h"

#include <fmt/format.h>

namespace wavecert::compare::studies {
namespace {

using report::aside;
using report::badge;
using report::element;
using report::Html;
using report::HtmlRow;
using report::numeral;

/// The header and the rows of a table, each with the cells that name its point.
std::pair<HtmlRow, std::vector<HtmlRow>> start_table(const StudyResults& results, const StudySeries& series) {
  std::vector<HtmlRow> rows;
  for (const StudyPoint& point : series.points) {
    const std::size_t failed = count_incomplete(point);
    rows.push_back({label(point.values) + Html(" ") +
                    (failed > 0 ? badge(fmt::format("{} of {} failed", failed, point.runs.size()), "bad") : Html())});
  }
  return {{label(used_keys(results, series))}, rows};
}

Html order_cell(const std::optional<double>& order) {
  return order ? numeral(fmt::format("{:.2f}", *order)) : Html();
}

Html error_table(const StudyResults& results, const StudySeries& series) {
  auto [header, rows] = start_table(results, series);
  HtmlRow fitted{"Fitted to all points"};
  const auto add = [&, &header = header, &rows = rows](const std::string& quantity, const char* title,
                                                       const char* kind) {
    if (std::ranges::none_of(series.points, [&](const StudyPoint& point) { return find(point, quantity) != nullptr; }))
      return;
    const bool is_count = *kind == '\0';
    const bool with_order =
        series.orders.contains(quantity) && (quantity.starts_with("error.") || quantity == main_quantity(series).key);
    header.push_back(title + aside(kind));
    fitted.emplace_back();
    if (with_order) {
      header.emplace_back("Order");
      fitted.push_back(order_cell(series.orders.at(quantity)));
    }
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const Statistics* each = find(series.points[index], quantity);
      rows[index].push_back(numeral(each && is_count ? fmt::format("{:.0f}", each->mean)
                                                     : mean_and_spread(series.points[index], quantity)));
      if (with_order)
        rows[index].push_back(order_cell(each ? each->order : std::nullopt));
    }
  };
  constexpr const char* evaluated = "numerically evaluated";
  const bool solves = series.command == StudyCommand::solve;
  add(solves ? "reference.unknowns" : "training.points", solves ? "Unknowns" : "Points", "");
  add("training.iterations", "Iterations", "");
  add("error.h1_l2", "H¹(0,T;L²) error", evaluated);
  add("error.l2", "L² error", evaluated);
  add("residuals.pde", "PDE residual", evaluated);
  if (solves) {
    add("reference.error_estimate", "H¹(0,T;L²) error", "estimated");
    add("reference.bound", "Bound", evaluated);
  }
  if (!series.orders.empty())
    rows.push_back(fitted);
  return report::table(header, rows);
}

Html bound_cell(const StudyPoint& point, const std::string& key) {
  std::set<std::string> remarks;
  for (const StudyRun& run : point.runs)
    for (const StudyBound& bound : run.bounds)
      if (bound.key == key) {
        remarks.insert(report::words(bound.status));
        if (bound.evidence != name(Evidence::numerical))
          remarks.insert(bound.evidence);
      }
  const Statistics* exponent = find(point, "bounds." + key + ".log10");
  Html value = "–";
  if (exponent) {
    const Statistics *mean = find(point, "bounds." + key + ".value"), *error = find(point, "error.h1_l2");
    const Statistics* solution = find(point, "solution.h1_l2");
    const double shown = mean && mean->count == exponent->count ? std::log10(mean->mean) : exponent->mean;
    value = numeral(report::power_of_ten(shown));
    if (error && error->mean > 0)
      value += " " + numeral("(" + report::power_of_ten(shown - std::log10(error->mean)) + " ×)");
    if (solution && shown > std::log10(solution->mean))
      remarks.insert("uninformative");
  }
  return value + aside(fmt::format("{}", fmt::join(remarks, ", ")));
}

Html bound_table(const StudyResults& results, const StudySeries& series) {
  const std::vector<StudyBound> bounds = evaluated_bounds(series);
  if (bounds.empty())
    return {};
  auto [header, rows] = start_table(results, series);
  for (const StudyBound& bound : bounds) {
    header.emplace_back(bound.title);
    for (std::size_t index = 0; index < rows.size(); ++index)
      rows[index].push_back(bound_cell(series.points[index], bound.key));
  }
  return report::table(header, rows) +
         aside("Mean bounds on the H¹(0,T;L²) error, with their ratio to the mean error; geometric means where a value "
               "overflows. Numerically evaluated unless marked. An uninformative bound exceeds the norm of the "
               "solution.");
}

Html race_table(const StudyResults& results) {
  HtmlRow header{"H¹(0,T;L²) error"};
  for (const StudySeries& series : results.series)
    header.emplace_back(series_label(results, series));
  std::vector<HtmlRow> rows;
  for (const Race& race : races(results)) {
    HtmlRow& row = rows.emplace_back(HtmlRow{numeral(fmt::format("{:.0e}", race.error))});
    for (const std::optional<double>& seconds : race.seconds) {
      const Html cell = seconds ? numeral(report::number(*seconds) + " s") : Html("not reached");
      row.push_back(row.size() - 1 == race.fastest ? element("b", cell) : cell);
    }
  }
  if (rows.empty())
    return {};
  return report::table(header, rows) +
         aside("At equal accuracy: the mean time of the cheapest point at which every seed reached the error.");
}

Html trouble_table(const StudyResults& results) {
  std::vector<HtmlRow> rows;
  for (const auto& [run_name, run] : troubled_runs(results)) {
    const auto [verdict, tone] = report::verdict_words(run->verdict);
    rows.push_back(
        {run_name + aside(run->folder), run->completed ? badge(verdict, tone) : badge("Failed", "bad"), run->message});
  }
  return report::table({"Run", "Outcome", "Why"}, rows);
}

} // namespace

void write_study_report(const Plan& plan, const StudyResults& results, const ParameterFile& parameters, Runner& runner,
                        const std::filesystem::path& folder) {
  const auto [verdict, tone] = report::verdict_words(results.verdict);
  report::Page page({plan.options.title, verdict, tone, study_headline(results)});
  page.section("Runs that need attention");
  page.add(trouble_table(results));

  page.section("Convergence");
  page.add(convergence_figure(results));
  for (const StudySeries& series : results.series) {
    if (results.series.size() > 1)
      page.add(element("h3", series_label(results, series)));
    page.add(error_table(results, series) + bound_table(results, series));
  }
  page.add(element("p", aside("± is the standard deviation over the seeds. An order p means a fall like the horizontal "
                              "axis to the power −p. table.csv and runs.csv hold every number.")));
  page.section("Training");
  page.add(training_error_figure(results));
  page.section("Cost");
  page.add(cost_figure(results));
  page.add(race_table(results));
  page.section("Networks");
  for (report::Figure& figure : network_figures(plan, results, runner))
    page.add(std::move(figure));
  page.section("Problem of the first run");
  const Job& first = plan.jobs.at(plan.order.front());
  page.add(report::problem_html(first.parameters.problem, first.file));
  page.add_provenance(parameters.text());
  page.write(folder);
}

} // namespace wavecert::compare::studies
