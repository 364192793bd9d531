#include "training/checkpoint.h"

#include <wavecert/params/files.h>

#include <boost/crc.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace wavecert::pinn::fitting {
namespace {

using Json = nlohmann::json;
constexpr int checkpoint_format = 1;
constexpr std::string_view checkpoint_kind = "wavecert checkpoint";

/// The settings that shape the iterates. Those that only end the training may change from run to run.
Json settings_of(const Plan& plan) {
  const TrainingOptions& options = plan.options;
  const auto code = [](const auto& value) { return value ? Json(static_cast<unsigned>(*value)) : Json(); };
  return {{"Network/Hidden layers", plan.network.hidden_layers},
          {"Network/Activation", code(plan.network.activation)},
          {"Training/Optimizer", options.optimizer},
          {"Training/Constraints", code(options.constraints)},
          {"Training/Quadrature", options.quadrature},
          {"Training/Points per axis", code(options.points_per_axis)},
          {"Training/Seed", options.seed},
          {"Training/Learning rate", options.learning_rate}};
}

std::uint32_t checksum_of(const Json& contents) {
  const std::string text = contents.dump();
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

Json list_of(const Parameters& vector) {
  return std::vector<double>(vector.begin(), vector.end());
}

/// Thrown for a file whose values contradict each other.
void expect(bool condition, const char* what) {
  if (!condition)
    throw std::domain_error(what);
}

Index count_from(const Json& value, Index most) {
  expect(value.is_number_unsigned() && value.get<std::uint64_t>() <= static_cast<std::uint64_t>(most),
         "a count is out of range");
  return value.get<Index>();
}

Vector vector_from(const Json& list, Index size) {
  const auto values = list.get<std::vector<double>>();
  expect(std::ssize(values) == size, "a list has the wrong length");
  return Eigen::Map<const Vector>(values.data(), size);
}

std::vector<TrainingStep> history_from(const Json& columns) {
  const Index size = std::ssize(columns.at("residual"));
  expect(size > 0, "the history is empty");
  const Vector seconds = vector_from(columns.at("seconds"), size),
               residuals = vector_from(columns.at("residual"), size);
  std::vector<TrainingStep> history;
  for (unsigned k = 0; k < size; ++k) {
    const Json& unseen = columns.at("unseen_residual").at(k);
    history.push_back(
        {k, seconds[k], residuals[k], unseen.is_null() ? std::nullopt : std::optional(unseen.get<double>())});
  }
  return history;
}

Checkpoint checkpoint_from(const Json& contents, const Plan& plan) {
  State state;
  state.history = history_from(contents.at("history"));
  for (const Json& width : contents.at("widths"))
    state.stage.widths.push_back(count_from(width, 1 << 16));
  const std::vector<unsigned> first = plan.first_widths();
  expect(plan.network.hidden_layers.empty() ? !state.stage.widths.empty() : state.stage.widths == first,
         "the layers are not those of the settings");
  state.stage.points = count_from(contents.at("points"), 1 << 24);
  expect(state.stage.points > 0, "there are no points");
  state.stage.start = count_from(contents.at("stage_start"), state.iteration());
  state.stage.horizon = contents.at("horizon");
  expect(state.stage.horizon > 0 && state.stage.horizon <= 1, "the horizon is out of range");
  state.is_stuck = contents.at("stuck");
  state.evaluations = count_from(contents.at("evaluations"), std::numeric_limits<unsigned>::max());
  state.operations = contents.at("operations");

  const Index size = plan.size_of(state.stage.widths);
  state.memory.damping = contents.at("damping");
  state.memory.loss = contents.at("loss");
  if (!contents.at("gradient").empty())
    state.memory.gradient = vector_from(contents.at("gradient"), size);
  for (const Json& vector : contents.at("vectors"))
    state.memory.vectors.push_back(vector_from(vector, size));
  expect(state.memory.vectors.size() % 2 == 0, "the optimiser's vectors are not in pairs");
  return {std::move(state), vector_from(contents.at("parameters"), size)};
}

} // namespace

void write_checkpoint(const std::filesystem::path& file, const Plan& plan, const State& state,
                      const Parameters& parameters) {
  Json contents = {{"problem", problem_identity(plan.problem)},
                   {"settings", settings_of(plan)},
                   {"widths", state.stage.widths},
                   {"points", state.stage.points},
                   {"stage_start", state.stage.start},
                   {"horizon", state.stage.horizon},
                   {"stuck", state.is_stuck},
                   {"evaluations", state.evaluations},
                   {"operations", state.operations},
                   {"parameters", list_of(parameters)},
                   {"damping", state.memory.damping},
                   {"loss", state.memory.loss},
                   {"gradient", list_of(state.memory.gradient)},
                   {"vectors", Json::array()}};
  for (const Vector& vector : state.memory.vectors)
    contents["vectors"].push_back(list_of(vector));
  Json& history = contents["history"];
  for (const TrainingStep& step : state.history) {
    history["seconds"].push_back(step.seconds);
    history["residual"].push_back(step.residual);
    history["unseen_residual"].push_back(step.unseen_residual ? Json(*step.unseen_residual) : Json());
  }
  write_file(file, fmt::format(R"({{"kind":"{}","format":{},"crc32":{},"contents":{}}})"
                               "\n",
                               checkpoint_kind, checkpoint_format, checksum_of(contents), contents.dump()));
}

Checkpoint read_checkpoint(const std::filesystem::path& file, const Plan& plan) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("{}: {}. Give another checkpoint, or train from the start", file.string(), cause));
  };
  const std::string text = read_bytes(file, std::uintmax_t{1} << 31U);
  if (text.substr(0, 100).find(checkpoint_kind) == std::string::npos)
    throw refusal("this is not a checkpoint of wavecert, or its start is damaged");
  try {
    const Json document = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      expect(depth < 8, "its lists nest too deeply");
      return true;
    });
    check_format_version(file, count_from(document.at("format"), 1 << 30), checkpoint_format);
    const Json& contents = document.at("contents");
    expect(document.at("crc32") == checksum_of(contents), "the checksum does not match");
    if (const auto difference = identity_difference(plan.problem, contents.at("problem")))
      throw refusal("the checkpoint belongs to another problem: " + *difference);
    const Json settings = settings_of(plan);
    for (const auto& [key, value] : settings.items())
      if (contents.at("settings").at(key) != value)
        throw refusal("the checkpoint was trained with another value of " + key);
    return checkpoint_from(contents, plan);
  } catch (const Json::exception&) {
    throw refusal("the checkpoint is truncated or damaged");
  } catch (const std::domain_error& error) {
    throw refusal(std::string("the checkpoint is damaged: ") + error.what());
  }
}

} // namespace wavecert::pinn::fitting
