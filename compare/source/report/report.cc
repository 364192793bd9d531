#include "norms/residual_table.h"
#include "report/line_plot.h"
#include "report/page.h"
#include "report/result_figures.h"
#include "report/words.h"
#include "verdict/phrases.h"

#include <wavecert/compare/judgement.h>
#include <wavecert/compare/report.h>
#include <wavecert/params/ranks.h>

#include <fmt/format.h>

namespace wavecert::compare {
namespace report {
namespace {

constexpr const char* evaluated = "numerically evaluated";

std::string settling_words(const Settling& settling) {
  if (settling.points_per_axis.empty())
    return "Numerically evaluated.";
  return fmt::format("Numerically evaluated with {} Gauss points. The last refinement changed them by {:.2g}%{}.",
                     fmt::join(settling.points_per_axis, " × "), 100 * settling.change,
                     settling.settled ? "" : ", so they had not settled");
}

/// What kind of number δ is.
std::string uncertainty_words(const Results& results) {
  const bool certified = results.uncertainty && results.uncertainty->source == "certified" && results.reference_bound;
  return certified ? "a bound, " + evidence_words(results.reference_bound->evidence) : "estimated";
}

const NamedBound* tightest_bound(const Results& results) {
  const NamedBound* tightest = nullptr;
  double least = INFINITY;
  for (const NamedBound& each : results.bounds)
    if (each.bound.log10 && each.bound.status != Status::violated && *each.bound.log10 < least) {
      tightest = &each;
      least = *each.bound.log10;
    }
  return tightest;
}

std::vector<Tile> tiles(const Results& results) {
  std::vector<Tile> result;
  if (results.error) {
    result.push_back({"Error in H¹(0,T;L²)", number(results.error->h1_l2), evaluated});
    if (results.error->solution_h1_l2 > 0)
      result.push_back(
          {"Relative to the solution", number(results.error->h1_l2 / results.error->solution_h1_l2), evaluated});
  } else if (results.residuals) {
    result.push_back({"PDE residual", number(results.residuals->pde), evaluated});
  }
  if (const NamedBound* best = tightest_bound(results))
    result.push_back({"Tightest bound", power_of_ten(best->bound.log10.value_or(NAN)),
                      best->title + ", " + evidence_words(best->bound.evidence) +
                          (is_uninformative(best->bound, results) ? ", uninformative" : "")});
  if (results.reference && !results.error)
    result.push_back({"Error of the reference", number(results.reference->summary().error_estimate), "estimated"});
  if (results.reference && results.uncertainty && (results.error || results.uncertainty->source == "certified"))
    result.push_back({"Uncertainty of the reference", number(results.uncertainty->value), uncertainty_words(results)});
  return result;
}

void add_findings(Page& page, const Results& results) {
  page.section("Findings");
  Html sentences;
  for (const std::string& sentence : results.diagnosis)
    sentences += element("li", sentence);
  if (!results.diagnosis.empty())
    page.add(element("ul", sentences));

  std::vector<HtmlRow> rows;
  for (const Check& check : results.checks)
    rows.push_back({badge(name(check.verdict), verdict_words(check.verdict).second), check.message});
  if (!rows.empty()) {
    const Html checks = table({}, rows);
    page.add(results.verdict() == Verdict::ok ? details("Every check", checks) : checks);
  }
}

void add_errors(Page& page, const Results& results) {
  page.section(results.error ? "Error and residuals" : "Residuals");
  page.add(error_figure(results));
  std::vector<HtmlRow> rows;
  const auto add = [&](const char* label, const std::optional<ErrorNorms>& error) {
    const auto relative = [](double part, double whole) { return whole > 0 ? numeral(part / whole) : Html("–"); };
    if (error)
      rows.push_back({label, numeral(error->l2), numeral(error->h1_l2), relative(error->l2, error->solution_l2),
                      relative(error->h1_l2, error->solution_h1_l2), numeral(error->error_suprema.value)});
  };
  add(results.reference ? "Against the reference" : "Against the exact solution", results.error);
  if (results.reference || !results.error)
    add("Against the exact solution", results.exact_error);
  page.add(table({"Error", "L²", "H¹(0,T;L²)", "Relative L²", "Relative H¹(0,T;L²)", "Largest sampled"}, rows));
  if (const auto& error = results.error ? results.error : results.exact_error)
    page.add(aside(settling_words(error->settling)));

  if (!results.residuals)
    return;
  HtmlRow header{"Residual"}, values{"L² norm"};
  for (const norms::ResidualKind& each : norms::residual_kinds) {
    if ((each.norm == &Residuals::boundary_flux && results.problem.neumann_boundaries.empty()) ||
        (each.norm == &Residuals::periodicity && results.problem.periodic_directions.empty()))
      continue;
    header.emplace_back(residual_title(each.key));
    values.push_back(numeral((*results.residuals).*each.norm));
  }
  page.add(table(header, {values}) + aside(settling_words(results.residuals->settling)));
}

Html status_html(const Results& results, const Bound& bound) {
  if (bound.status == Status::holds && is_uninformative(bound, results))
    return badge("holds", "plain") + aside("uninformative");
  constexpr std::array tones{"good", "bad", "doubt", "plain", "plain"};
  return badge(words(name(bound.status)), tones[static_cast<unsigned>(bound.status)]);
}

std::vector<std::pair<std::string, double>> descending_shares(const Bound& bound) {
  std::vector<std::pair<std::string, double>> shares(bound.shares.begin(), bound.shares.end());
  std::erase_if(shares, [](const auto& each) { return !std::isfinite(each.second); });
  std::ranges::stable_sort(shares, [](const auto& a, const auto& b) { return a.second > b.second; });
  return shares;
}

std::string percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

Html dominant_term(const Bound& bound, unsigned colour) {
  const auto shares = descending_shares(bound);
  if (shares.empty())
    return {};
  const Html bar = element(
      fmt::format(R"(i style="width:{};background:{}")", percent(shares.front().second), palette_colour(colour)), {});
  return words(shares.front().first) + ", " + percent(shares.front().second) + element("div class=shares", bar);
}

Html bound_details(const std::string& title, const Bound& bound) {
  std::vector<HtmlRow> terms, constants;
  for (const auto& [term, share] : descending_shares(bound))
    terms.push_back({words(term), percent(share)});
  for (const auto& [key, value] : bound.constants)
    constants.push_back({element("code", key), numeral(value)});
  for (const auto& [key, choice] : bound.choices)
    constants.push_back({element("code", key), choice});
  if (terms.empty() && constants.empty())
    return {};
  return details(title + ": terms and constants",
                 table({"Term", "Share"}, terms) + table({"Constant", "Value"}, constants));
}

void add_bounds(Page& page, const Results& results) {
  page.section("Bounds");
  std::vector<HtmlRow> rows;
  Html folded;
  bool any_uninformative = false;
  for (const auto& [key, title, bound] : results.bounds) {
    HtmlRow row{title + aside(bound.reason), "–", "–", status_html(results, bound), "", ""};
    if (bound.log10) {
      row[1] = numeral(power_of_ten(*bound.log10));
      if (results.error && results.error->h1_l2 > 0)
        row[2] = numeral(power_of_ten(*bound.log10 - std::log10(results.error->h1_l2)));
      row[4] = evidence_words(bound.evidence);
      row[5] = dominant_term(bound, static_cast<unsigned>(rows.size() + 1));
    }
    rows.push_back(row);
    folded += bound_details(title, bound);
    any_uninformative = any_uninformative || (bound.status == Status::holds && is_uninformative(bound, results));
  }
  page.add(table({"Bound on the H¹(0,T;L²) error", "Value", "÷ error", "Status", "Kind", "Largest term"}, rows));
  if (any_uninformative && results.error)
    page.add(aside("An uninformative bound exceeds the norm of the solution itself, " +
                   numeral(results.error->solution_h1_l2) + "."));
  page.add(bounds_figure(results));
  page.add(folded);
}

void add_training(Page& page, const pinn::TrainingSummary& training) {
  page.section("Training");
  page.add(
      element("p", fmt::format("{} iterations and {} evaluations on {} points of the {} rule, with {} constraints.",
                               training.iterations, training.evaluations, training.points,
                               training.quadrature == Quadrature::gauss ? "Gauss" : "midpoint",
                               training.constraints == Constraints::exact ? "exact" : "soft") +
                       (training.stop_reason.empty() ? "" : " Why it stopped: " + sentence_end(training.stop_reason))));
  page.add(training_figure(training));
}

void add_reference(Page& page, const Results& results) {
  page.section("Reference");
  const fem::ReferenceSummary& summary = results.reference->summary();
  page.add(element("p", fmt::format("{} cells of degree {}, with {} unknowns. {} Newmark steps, {}.", summary.cells,
                                    summary.degree, summary.unknowns, summary.time_steps,
                                    summary.extrapolation_levels > 1
                                        ? fmt::format("extrapolated over {} levels", summary.extrapolation_levels)
                                        : "not extrapolated")));
  if (!summary.shortfall.empty())
    page.add(element("p", badge("Tolerance missed", "doubt") + " " + summary.shortfall));
  std::vector<HtmlRow> rows{{"Norm of the solution", numeral(summary.solution_norm), evaluated},
                            {"Error", numeral(summary.error_estimate), "estimated"},
                            {"Error from the mesh", numeral(summary.space_error_estimate), "estimated"},
                            {"Error from the time steps", numeral(summary.time_error_estimate), "estimated"}};
  if (const auto& bound = results.reference_bound)
    rows.push_back({"Bound on the error" + aside(bound->reason),
                    bound->log10 ? numeral(power_of_ten(*bound->log10)) : "–",
                    bound->log10 ? evidence_words(bound->evidence) : "not applicable"});
  if (results.reference_exact_error)
    rows.push_back({"Error against the exact solution", numeral(results.reference_exact_error->h1_l2), evaluated});
  page.add(table({"In H¹(0,T;L²)", "Value", "Kind"}, rows));
}

void add_assumptions(Page& page, const std::vector<Assumption>& assumptions) {
  if (assumptions.empty())
    return;
  page.section("Assumptions");
  page.add(element("p",
                   "These are the assumptions of the paper's existence theory. The bounds have weaker ones of their "
                   "own, so a bound may hold where one of these fails."));
  std::vector<HtmlRow> rows;
  constexpr std::array tones{"good", "doubt", "plain"};
  for (const Assumption& each : assumptions) {
    std::vector<std::string> constants;
    for (const auto& [key, value] : each.constants)
      constants.push_back(key + " = " + number(value));
    rows.push_back({each.title, badge(name(each.status), tones[static_cast<unsigned>(each.status)]),
                    each.reason + aside(fmt::format("{}", fmt::join(constants, ", ")))});
  }
  page.add(table({"Assumption", "Status", "Why"}, rows));
}

void add_wall_times(Page& page, const Seconds& seconds) {
  std::vector<std::string> parts;
  for (const auto& [part, time] : {std::pair("reference", seconds.reference), std::pair("training", seconds.training),
                                   std::pair("comparison", seconds.comparison)})
    if (time)
      parts.push_back(fmt::format("{} {:.2f} s", part, *time));
  if (!parts.empty())
    page.add(aside(fmt::format("Wall time: {}.", fmt::join(parts, ", "))));
}

} // namespace
} // namespace report

void write_report(const Results& results, const ParameterFile& parameters, const std::string& title,
                  const std::filesystem::path& folder) {
  std::vector<report::Figure> fields = report::field_figures(results);
  if (ranks().index != 0)
    return;

  const auto [verdict, tone] = report::verdict_words(results.verdict());
  report::Page page({title, verdict, tone, headline(results), report::tiles(results)});
  report::add_findings(page, results);
  page.section("Solution");
  for (report::Figure& figure : fields)
    page.add(std::move(figure));
  report::add_errors(page, results);
  report::add_bounds(page, results);
  if (results.training)
    report::add_training(page, *results.training);
  if (results.reference)
    report::add_reference(page, results);
  report::add_assumptions(page, results.assumptions);
  page.section("Problem");
  page.add(report::problem_html(results.problem, parameters));
  for (const auto& [role, file] : results.input_files)
    page.add(report::aside(fmt::format("The {} was read from {}.", role, file)));
  page.add_provenance(parameters.text());
  report::add_wall_times(page, results.seconds);
  page.write(folder);
}

} // namespace wavecert::compare
