#include "verdict/diagnosis.h"

#include "norms/residual_table.h"
#include "verdict/phrases.h"

#include <wavecert/params/point_text.h>

namespace wavecert::compare {
namespace {

// Roughly the H¹(0,T;L²) error that a residual of norm 1 causes in the linear wave equation.
Residuals sensitivities(const Problem& problem) {
  const double speed = enclose(problem.wave_speed, problem.region(), 0.1).magnitude();
  const double time = problem.end_time, entering = std::sqrt(speed * time / 2);
  Residuals factors;
  factors.pde = time / 4;
  factors.boundary = factors.boundary_velocity = entering;
  factors.boundary_flux = factors.periodicity = entering / speed;
  factors.initial = factors.initial_velocity = std::sqrt(time / 2);
  factors.initial_gradient = speed * std::sqrt(time / 2);
  return factors;
}

void name_missed_conditions(const Results& results, std::vector<std::string>& sentences) {
  const Residuals& residuals = *results.residuals;
  const Residuals factors = sensitivities(results.problem);
  const auto effect = [&](const norms::ResidualKind& kind) { return factors.*kind.norm * residuals.*kind.norm; };
  const auto& worst = *std::max_element(norms::residual_kinds.begin(), norms::residual_kinds.end(),
                                        [&](const auto& a, const auto& b) { return effect(a) < effect(b); });
  if (!(effect(worst) > 0))
    return;
  const bool is_missed = results.error && results.error->solution_h1_l2 > 0 &&
                         std::min(effect(worst), results.error->h1_l2) > 0.02 * results.error->solution_h1_l2;
  sentences.push_back(fmt::format(is_missed ? fmt::runtime("The likely cause: {} is not met (residual {:.3g}).")
                                            : fmt::runtime("The error comes mostly from {} (residual {:.3g})."),
                                  worst.condition, residuals.*worst.norm));
}

void locate_error(const ErrorNorms& error, std::vector<std::string>& sentences) {
  const Curve& curve = error.at_time;
  if (curve.values.size() == 0 || !(error.h1_l2 > 0))
    return;
  const double half = curve.values.maxCoeff() / 2;
  const Index first =
      std::find_if(curve.values.begin(), curve.values.end(), [&](double value) { return value >= half; }) -
      curve.values.begin();
  sentences.push_back(fmt::format("The error {}, and is largest at {}.",
                                  first == 0 ? "is there from the start"
                                             : fmt::format("reaches half its peak at t = {:.3g}", curve.times[first]),
                                  point_text(error.worst_point)));
}

} // namespace

std::vector<std::string> diagnose(const Results& results) {
  std::vector<std::string> sentences;
  const std::optional<std::string> kink = results.network ? results.network->kink() : std::nullopt;
  if (kink)
    sentences.push_back(
        fmt::format("The network is not smooth ({}), so its residuals say nothing of its error.", *kink));
  else if (results.residuals)
    name_missed_conditions(results, sentences);
  if (results.error)
    locate_error(*results.error, sentences);
  if (results.residuals && !results.residuals->settling.settled)
    sentences.push_back(fmt::format("The residual norms did not settle: they last changed by {:.2g}%.",
                                    100 * results.residuals->settling.change));
  if (results.network && results.reference && !results.reference->summary().shortfall.empty())
    sentences.push_back("The reference could not be made more accurate: " +
                        sentence_end(results.reference->summary().shortfall));
  if (results.network && !results.error && results.problem.dimension() > 3)
    sentences.emplace_back("There is no finite-element reference above three dimensions. The error, its enclosure and "
                           "the status of each bound need `verify` with an Exact solution.");
  return sentences;
}

} // namespace wavecert::compare
