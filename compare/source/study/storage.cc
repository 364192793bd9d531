#include "study/storage.h"

#include "study/statistics.h"

#include <wavecert/params/files.h>

#include <nlohmann/json.hpp>

namespace wavecert::compare::studies {
namespace {

using Json = nlohmann::ordered_json;

constexpr int stored_format = 1;
constexpr std::uintmax_t max_run_bytes = 1U << 26;

std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json or_null(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json assignments(const std::vector<std::string>& keys, const std::vector<std::string>& values) {
  Json json = Json::object();
  for (std::size_t index = 0; index < keys.size(); ++index)
    if (!values[index].empty())
      json[keys[index]] = values[index];
  return json;
}

void add_outcome(Json& json, const StudyRun& run) {
  json["completed"] = run.completed;
  json["verdict"] = name(run.verdict);
  json["message"] = run.message;
  json["bounds"] = Json::object();
  for (const StudyBound& bound : run.bounds)
    json["bounds"][bound.key] = {{"title", bound.title}, {"status", bound.status}, {"evidence", bound.evidence}};
  json["quantities"] = run.quantities;
}

Json statistics_json(const std::map<std::string, Statistics>& all) {
  Json json = Json::object();
  for (const auto& [key, each] : all)
    json[key] = {{"count", each.count}, {"mean", each.mean}, {"deviation", or_null(each.deviation)},
                 {"least", each.least}, {"most", each.most}, {"order", or_null(each.order)}};
  return json;
}

Json point_json(const StudyResults& results, const StudyPoint& point) {
  Json json{{"parameters", assignments(results.sweep_keys, point.values)},
            {"abscissa", or_null(point.abscissa)},
            {"quantities", statistics_json(point.quantities)}};
  for (const StudyRun& run : point.runs) {
    Json entry{{"folder", run.folder}, {"seed", run.seed}};
    add_outcome(entry, run);
    json["runs"].push_back(entry);
  }
  return json;
}

} // namespace

void save_run(const std::filesystem::path& folder, const std::string& identity, const StudyRun& run) {
  Json json{{"format", stored_format}, {"identity", identity}};
  add_outcome(json, run);
  json["seconds"] = run.seconds;
  write_file(folder / "run.json", json_text(json));
}

std::optional<StudyRun> load_run(const std::filesystem::path& folder, const std::string& identity) {
  const std::filesystem::path file = folder / "run.json";
  if (!exists(file))
    return std::nullopt;
  try {
    const Json json = Json::parse(read_bytes(file, max_run_bytes));
    check_format_version(file, json.at("format").get<long long>(), stored_format);
    if (json_text(json.at("identity")) != json_text(identity))
      return std::nullopt;
    StudyRun run;
    run.completed = json.at("completed").get<bool>();
    for (const Verdict verdict : {Verdict::ok, Verdict::failed})
      if (run.completed && json.at("verdict") == name(verdict))
        run.verdict = verdict;
    run.message = json.at("message").get<std::string>();
    for (const auto& [key, bound] : json.at("bounds").items())
      run.bounds.push_back({key, bound.at("title"), bound.at("status"), bound.at("evidence")});
    run.quantities = json.at("quantities").get<Quantities>();
    run.seconds = json.at("seconds").get<Quantities>();
    return run;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string study_json(const StudyResults& results) {
  Json table, seconds, equal_accuracy = Json::array();
  for (const StudySeries& series : results.series) {
    Json entry{{"parameters", assignments(results.series_keys, series.values)},
               {"command", name(series.command)},
               {"abscissa", series.abscissa},
               {"orders", series.orders}};
    Json times;
    for (const StudyPoint& point : series.points) {
      entry["points"].push_back(point_json(results, point));
      times.push_back(statistics_json(point.seconds));
    }
    table.push_back(entry);
    seconds.push_back(times);
  }
  for (const Race& race : races(results)) {
    Json entry{{"error", race.error}};
    for (const std::optional<double>& time : race.seconds)
      entry["seconds"].push_back(or_null(time));
    equal_accuracy.push_back(entry);
  }
  return json_text({{"format", stored_format},
                    {"verdict", name(results.verdict)},
                    {"series", table},
                    {"seconds", {{"points", seconds}, {"equal_accuracy", equal_accuracy}}}});
}

} // namespace wavecert::compare::studies
