#include "verdict/diagnosis.h"
#include "verdict/phrases.h"

#include <wavecert/compare/judgement.h>

#include <fmt/core.h>

namespace wavecert::compare {
namespace {

// Every comparison below is written so that a NaN decides nothing.

std::optional<Enclosure> enclose_error(const Results& results) {
  if (!results.error || !results.uncertainty)
    return std::nullopt;
  const double error = results.error->h1_l2;
  const double margin = results.uncertainty->value + results.error->settling.change * error;
  return Enclosure{std::max(error - margin, 0.0), error + margin};
}

// Why the enclosure may not be relied on; empty if it may.
std::string doubt_about_enclosure(const Results& results) {
  if (!results.error)
    return "";
  if (!results.error->settling.settled)
    return "the quadrature of the error did not settle: the network or the data have features that are too fine";
  if (!results.reference || !results.uncertainty)
    return "";
  const fem::ReferenceSummary& reference = results.reference->summary();
  if (results.uncertainty->source != "certified" && !(reference.error_estimate <= 0.1 * reference.solution_norm))
    return "the reference has not converged: its estimated error is over a tenth of its norm";
  return "";
}

// The network and the reference agree so well that no reference in double precision could tell their errors apart.
bool is_beyond_any_reference(const Results& results) {
  const double norm = results.error->solution_h1_l2;
  return results.error->h1_l2 <= 1e-8 * norm && results.enclosure->upper <= 1e-4 * norm;
}

void add_reason(Bound& bound, const std::string& why) {
  if (bound.reason.find(why) == std::string::npos)
    bound.reason += (bound.reason.empty() ? "" : "; ") + why;
}

void judge_bound(NamedBound& named, const Results& results, const std::string& doubt, std::vector<Check>& checks) {
  Bound& bound = named.bound;
  if (bound.status == Status::not_applicable || !results.enclosure)
    return;
  const auto [lower, upper] = *results.enclosure;
  const double value = std::pow(10.0, bound.log10.value_or(std::nan("")));
  std::string why = doubt;
  if (why.empty() && results.residuals && !results.residuals->settling.settled && named.key != "energy")
    why = "the quadrature of the residuals did not settle";
  if (why.empty() && value >= lower && value < upper && is_beyond_any_reference(results)) {
    bound.status = Status::unchecked;
    return add_reason(bound, "no reference is accurate enough to check so small a bound");
  }
  if (why.empty() && !(value >= upper || value < lower))
    why = "the bound lies inside the enclosure of the error";
  bound.status = !why.empty() ? Status::inconclusive : value >= upper ? Status::holds : Status::violated;
  add_reason(bound, why);

  const Verdict verdict = !why.empty() ? Verdict::inconclusive : value >= upper ? Verdict::ok : Verdict::failed;
  checks.push_back(
      {named.key, verdict,
       why.empty() ? fmt::format("{} {}: the bound is {}, and the error is between {:.4g} and {:.4g}.", named.title,
                                 verdict == Verdict::ok ? "holds" : "is violated", bound_text(bound), lower, upper)
                   : fmt::format("{} cannot be judged: {}.", named.title, why)});
}

Check judge_gate(const Gate& gate, const Results& results, const std::string& doubt) {
  const std::string limit = fmt::format("{:.4g} ({})", gate.limit, gate.origin);
  if (results.enclosure && doubt.empty()) {
    const auto [lower, upper] = *results.enclosure;
    if (upper <= gate.limit)
      return {gate.name, Verdict::ok,
              fmt::format("The error is at most {:.4g}, within the limit of {}.", upper, limit)};
    if (lower > gate.limit)
      return {gate.name, Verdict::failed,
              fmt::format("The error is at least {:.4g}, over the limit of {}.", lower, limit)};
    return {gate.name, Verdict::inconclusive,
            fmt::format("The limit of {} lies inside the enclosure of the error. A reference with a lower "
                        "Reference/Tolerance, or a lower Comparison/Tolerance, narrows it.",
                        limit)};
  }
  const Bound* energy = results.bound("energy");
  if (!results.error && energy && energy->evidence != Evidence::conditional && energy->value() &&
      *energy->value() <= gate.limit)
    return {gate.name, Verdict::ok,
            fmt::format("The energy bound, {}, is within the limit of {}.", bound_text(*energy), limit)};
  return {gate.name, Verdict::inconclusive,
          fmt::format("The limit of {} cannot be judged: {}.", limit,
                      doubt.empty() ? "the error was not measured, and no energy bound is under the limit" : doubt)};
}

// Without a gate, a run is conclusive if it tells the size of the error.
Check judge_enclosure(const Results& results, const std::string& doubt, bool has_gate) {
  if (!doubt.empty())
    return {"enclosure", Verdict::inconclusive, fmt::format("The error is not known: {}.", doubt)};
  const auto [lower, upper] = *results.enclosure;
  if (upper <= 3 * lower || is_beyond_any_reference(results) || (has_gate && std::isfinite(upper)))
    return {"enclosure", Verdict::ok, fmt::format("The error is between {:.4g} and {:.4g}.", lower, upper)};
  return {"enclosure", Verdict::inconclusive,
          fmt::format("The reference is too coarse to judge this network: its uncertainty is {:.3g}, against an error "
                      "of {:.3g}.",
                      results.uncertainty->value, results.error->h1_l2)};
}

} // namespace

bool is_uninformative(const Bound& bound, const Results& results) {
  return bound.log10 && results.error && *bound.log10 > std::log10(results.error->solution_h1_l2);
}

void judge(Results& results, const std::vector<Gate>& gates) {
  results.enclosure = enclose_error(results);
  results.checks.clear();
  std::string doubt = doubt_about_enclosure(results);
  if (results.reference_exact_error && results.uncertainty) {
    // An estimate may be low by a factor of 2, and rounding is in neither number.
    const ErrorNorms& distance = *results.reference_exact_error;
    if (!(distance.h1_l2 <= 2 * results.uncertainty->value + 1e-9 * distance.solution_h1_l2))
      doubt = fmt::format("the reference is {:.3g} from the exact solution, more than its uncertainty of {:.3g} allows",
                          distance.h1_l2, results.uncertainty->value);
  }

  if (results.enclosure)
    results.checks.push_back(judge_enclosure(results, doubt, !gates.empty()));
  else if (results.reference) {
    const std::string& cause = doubt.empty() ? results.reference->summary().shortfall : doubt;
    results.checks.push_back({"reference", cause.empty() ? Verdict::ok : Verdict::inconclusive,
                              cause.empty()
                                  ? "The reference was computed as asked."
                                  : fmt::format("The reference missed its tolerance: {}", sentence_end(cause))});
  }
  for (NamedBound& named : results.bounds)
    judge_bound(named, results, doubt, results.checks);
  for (const Gate& gate : gates)
    results.checks.push_back(judge_gate(gate, results, doubt));
  results.diagnosis = diagnose(results);
}

} // namespace wavecert::compare
