#include "verdict/results_file.h"

#include "norms/residual_table.h"

#include <wavecert/compare/judgement.h>
#include <wavecert/params/files.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace wavecert::compare {
namespace results_file {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format = 1;

Json or_null(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json settling_json(const Settling& settling) {
  return {{"points_per_axis", settling.points_per_axis}, {"change", settling.change}, {"settled", settling.settled}};
}

Json error_json(const ErrorNorms& error) {
  return {{"l2", error.l2},
          {"h1_l2", error.h1_l2},
          {"relative_l2", error.l2 / error.solution_l2},
          {"relative_h1_l2", error.h1_l2 / error.solution_h1_l2}};
}

Json bound_json(const Bound& bound, const Results& results) {
  Json json{{"value", or_null(bound.value())},  {"log10", or_null(bound.log10)},
            {"status", name(bound.status)},     {"reason", bound.reason},
            {"evidence", name(bound.evidence)}, {"constants", bound.constants},
            {"choices", bound.choices},         {"shares", bound.shares}};
  if (bound.log10 && results.error) {
    json["log10_ratio"] = *bound.log10 - std::log10(results.error->h1_l2);
    json["ratio"] = std::pow(10.0, *bound.log10) / results.error->h1_l2;
    json["uninformative"] = is_uninformative(bound, results);
  }
  if (const Curve& curve = bound.log10_over_time; curve.times.size() > 0)
    json["over_time"] = {{"t", std::vector(curve.times.begin(), curve.times.end())},
                         {"log10", std::vector(curve.values.begin(), curve.values.end())}};
  return json;
}

Json reference_json(const Results& results) {
  const fem::ReferenceSummary& summary = results.reference->summary();
  Json json{{"error_estimate", summary.error_estimate},
            {"space_error_estimate", summary.space_error_estimate},
            {"time_error_estimate", summary.time_error_estimate},
            {"solution_norm", summary.solution_norm},
            {"tolerance", summary.tolerance},
            {"shortfall", summary.shortfall},
            {"degree", summary.degree},
            {"cells_per_axis", summary.cells_per_axis},
            {"cells", summary.cells},
            {"unknowns", summary.unknowns},
            {"time_steps", summary.time_steps},
            {"extrapolation_levels", summary.extrapolation_levels}};
  if (results.reference_bound)
    json["certified"] = bound_json(*results.reference_bound, {});
  return json;
}

Json training_json(const pinn::TrainingSummary& training, const pinn::Network& network) {
  Json json{{"iterations", training.iterations},
            {"evaluations", training.evaluations},
            {"stop_reason", training.stop_reason},
            {"constraints", training.constraints == Constraints::exact ? "exact" : "soft"},
            {"points_per_axis", training.points_per_axis},
            {"points", training.points}};
  if (const pinn::Perceptron* perceptron = network.perceptron())
    for (std::size_t k = 0; k + 1 < perceptron->layers.size(); ++k)
      json["hidden_layers"].push_back(perceptron->layers[k].bias.size());
  if (!training.history.empty())
    json["residual"] = training.history.back().residual;
  return json;
}

void add_measurements(Json& json, const Results& results) {
  if (results.error) {
    json["error"] = error_json(*results.error);
    json["quadrature"]["error"] = settling_json(results.error->settling);
  }
  if (results.enclosure && results.uncertainty)
    json["enclosure"] = {{"lower", results.enclosure->lower},
                         {"upper", results.enclosure->upper},
                         {"uncertainty", results.uncertainty->value},
                         {"uncertainty_source", results.uncertainty->source}};
  if (results.residuals) {
    for (const norms::ResidualKind& kind : norms::residual_kinds)
      if (kind.is_in_paper || !results.problem.is_all_dirichlet())
        json["residuals"][kind.key] = *results.residuals.*kind.norm;
    json["quadrature"]["residuals"] = settling_json(results.residuals->settling);
  }
  if (results.exact_error)
    json["exact_solution"]["network_error"] = error_json(*results.exact_error);
  if (results.reference_exact_error)
    json["exact_solution"]["reference_error"] = error_json(*results.reference_exact_error);
}

} // namespace
} // namespace results_file

std::string results_json(const Results& results) {
  using namespace results_file;
  Json json{{"format", format}, {"version", WAVECERT_VERSION}, {"verdict", name(results.verdict())}};
  add_measurements(json, results);
  if (results.reference)
    json["reference"] = reference_json(results);
  if (results.training)
    json["training"] = training_json(*results.training, *results.network);
  for (const NamedBound& named : results.bounds)
    json["bounds"][named.key] = bound_json(named.bound, results);
  for (const Assumption& each : results.assumptions)
    json["assumptions"][each.key] = {
        {"status", name(each.status)}, {"reason", each.reason}, {"constants", each.constants}};
  for (const Check& check : results.checks)
    json["checks"][check.name] = {{"verdict", name(check.verdict)}, {"message", check.message}};
  json["diagnosis"] = results.diagnosis;
  for (const auto& [key, seconds] : {std::pair{"reference", results.seconds.reference},
                                     {"training", results.seconds.training},
                                     {"comparison", results.seconds.comparison}})
    if (seconds)
      json["seconds"][key] = *seconds;
  if (!results.input_files.empty())
    json["input_files"] = results.input_files;
  json["problem"] = problem_identity(results.problem);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

double baseline_error(const std::filesystem::path& file, const Problem& problem) {
  using namespace results_file;
  const auto refusal = [&](const std::string& cause) {
    return InputError(
        fmt::format("{}: {}. Give the results.json of a `verify` run on this problem.", file.string(), cause));
  };
  try {
    const Json json = Json::parse(read_text(file, 16 << 20));
    check_format_version(file, json.at("format").get<long long>(), format);
    if (!json.contains("error"))
      throw refusal("the baseline holds no error");
    if (const auto difference = identity_difference(problem, json.at("problem").get<std::string>()))
      throw refusal("the baseline belongs to another problem: " + *difference);
    if (json.at("checks").at("enclosure").at("verdict") != name(Verdict::ok))
      throw refusal("the baseline's error is inconclusive");
    return json.at("error").at("h1_l2").get<double>();
  } catch (const Json::exception& error) {
    throw refusal(fmt::format("the baseline is cut short or damaged ({:.150})", error.what()));
  }
}

} // namespace wavecert::compare
