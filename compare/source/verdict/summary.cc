#include "norms/residual_table.h"
#include "verdict/phrases.h"

#include <wavecert/compare/judgement.h>

#include <fmt/format.h>

#include <sstream>

namespace wavecert::compare {
namespace {

// `text` after `label`, broken into lines that fit a terminal.
std::string paragraph(const std::string& label, const std::string& text) {
  constexpr std::size_t width = 100;
  std::string lines, line = label;
  std::istringstream words(text);
  for (std::string word; words >> word; line += word) {
    if (line.size() > label.size() && line.size() + word.size() >= width) {
      lines += line + "\n";
      line.assign(label.size(), ' ');
    }
    line += line.size() > label.size() ? " " : "";
  }
  return lines + line + "\n";
}

std::string row(const char* label, const std::string& text) {
  return paragraph(fmt::format("{:11}", label), text);
}

// Four digits, rounded away from the middle, so that the printed enclosure still encloses.
std::string rounded_end(double value, bool is_upper) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 3);
  const double rounded = unit * (is_upper ? std::ceil(value / unit) : std::floor(value / unit));
  return fmt::format("{:.3e}", std::isfinite(rounded) ? rounded : value);
}

std::string relative_size(const ErrorNorms& error, const Enclosure& enclosure) {
  if (!(error.solution_h1_l2 > 0))
    return "";
  const bool is_narrow = enclosure.upper <= 1.1 * error.h1_l2;
  return fmt::format(", or {}{:.3g}% of the solution", is_narrow ? "" : "at most ",
                     100 * (is_narrow ? error.h1_l2 : enclosure.upper) / error.solution_h1_l2);
}

std::string error_sentence(const Results& results) {
  if (results.enclosure && results.error)
    return fmt::format("The error is between {} and {} in H1(0,T;L2){}.", rounded_end(results.enclosure->lower, false),
                       rounded_end(results.enclosure->upper, true), relative_size(*results.error, *results.enclosure));
  if (const Bound* energy = results.bound("energy"))
    return energy->log10
               ? fmt::format("By the energy bound, the error is at most {} in H1(0,T;L2).", bound_text(*energy))
               : "The error is not known: there is no reference, and no energy bound.";
  if (results.reference)
    return fmt::format("The reference's estimated error is {:.3g} in H1(0,T;L2), where its norm is {:.3g}.",
                       results.reference->summary().error_estimate, results.reference->summary().solution_norm);
  return "Nothing was computed.";
}

std::string bound_table(const Results& results) {
  std::string table = fmt::format("\n{:25}{:>12}{:>14}  {}\n", "Bound", "value", "bound/error", "status");
  std::string above;
  for (const auto& [key, title, bound] : results.bounds) {
    const std::string reason = bound.reason == above ? "as above" : bound.reason;
    above = bound.reason;
    const bool has_ratio =
        bound.log10 && bound.status != Status::unchecked && results.error && results.error->h1_l2 > 0;
    table += paragraph(
        fmt::format("{:25}{:>12}{:>14}  ", title, bound_text(bound),
                    has_ratio ? power_text(*bound.log10 - std::log10(results.error->h1_l2)) : "-"),
        fmt::format("{}{}{}{}", name(bound.status),
                    bound.status == Status::holds && is_uninformative(bound, results) ? ", but uninformative" : "",
                    bound.evidence == Evidence::numerical ? "" : fmt::format(" ({})", name(bound.evidence)),
                    bound.reason.empty() ? "" : ": " + reason));
  }
  return table;
}

std::string residual_list(const Results& results) {
  std::vector<std::string> parts;
  for (const norms::ResidualKind& kind : norms::residual_kinds)
    if (const double norm = *results.residuals.*kind.norm; kind.is_in_paper || norm > 0)
      parts.push_back(fmt::format("{}={:.3g}", kind.key, norm));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string in_seconds(const std::optional<double>& seconds) {
  return seconds ? fmt::format(", {:.2f} s", *seconds) : "";
}

std::string reference_line(const Results& results) {
  const fem::ReferenceSummary& summary = results.reference->summary();
  const std::optional<Bound>& bound = results.reference_bound;
  return fmt::format("degree {}, {} unknowns{}; its error is estimated at {:.2g}{}", summary.degree, summary.unknowns,
                     in_seconds(results.seconds.reference), summary.error_estimate,
                     !bound         ? ""
                     : bound->log10 ? fmt::format(", and certified under {}{}", bound_text(*bound),
                                                  bound->reason.empty() ? "" : " (" + bound->reason + ")")
                                    : ", and not certified: " + bound->reason);
}

} // namespace

std::vector<std::string> headline(const Results& results) {
  std::vector<std::string> sentences{error_sentence(results)};
  const Verdict verdict = results.verdict();
  for (const Check& check : results.checks)
    if (verdict == Verdict::ok && check.name.starts_with("gate"))
      sentences.push_back("Passed. " + check.message);
    else if (verdict != Verdict::ok && check.verdict == verdict &&
             (verdict == Verdict::failed || sentences.size() == 1))
      sentences.push_back((verdict == Verdict::failed ? "Failed. " : "Inconclusive. ") + check.message);
  if (sentences.size() == 1 && results.enclosure)
    sentences.emplace_back("No bound is violated.");
  return sentences;
}

std::string summary(const Results& results) {
  std::string text;
  for (const std::vector<std::string>& sentences : {headline(results), results.diagnosis})
    for (const std::string& sentence : sentences)
      text += paragraph("", sentence);
  if (!results.bounds.empty())
    text += bound_table(results);
  text += "\n";
  if (results.error && results.uncertainty)
    text += row("Error", fmt::format("L2 {:.4g}, H1(0,T;L2) {:.4g} +/- {:.2g} ({}), against the {}", results.error->l2,
                                     results.error->h1_l2, results.uncertainty->value, results.uncertainty->source,
                                     results.reference ? "finite-element reference" : "exact solution"));
  if (results.exact_error)
    text += row("", fmt::format("L2 {:.4g}, H1(0,T;L2) {:.4g}, against the exact solution", results.exact_error->l2,
                                results.exact_error->h1_l2));
  if (results.residuals)
    text += row("Residuals", residual_list(results));
  if (results.training)
    text += row("Training",
                fmt::format("{} iterations on {} points{}; {}", results.training->iterations, results.training->points,
                            in_seconds(results.seconds.training), results.training->stop_reason));
  if (results.reference)
    text += row("Reference", reference_line(results));
  if (results.reference_exact_error)
    text += row("", fmt::format("it is {:.2g} from the exact solution", results.reference_exact_error->h1_l2));
  std::vector<std::string> failing;
  for (const Assumption& assumption : results.assumptions)
    if (assumption.status == AssumptionStatus::fails)
      failing.push_back(assumption.key);
  if (!failing.empty())
    text += row("Theory",
                fmt::format("assumptions that fail, but that the bounds do not need: {}", fmt::join(failing, ", ")));
  return text + "Norms and bounds are numerically evaluated, unless marked otherwise.\n";
}

} // namespace wavecert::compare
