#include <wavecert/compare/theory.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace wavecert::compare {
namespace paper {
namespace {

std::string quantity_text(const Quantity& quantity) {
  if (!quantity.value)
    return fmt::format("{} = 10^{:.1f}", quantity.key, quantity.log10);
  const double value = *quantity.value;
  return value == std::floor(value) && value < 1e12 ? fmt::format("{} = {:.0f}", quantity.key, value)
                                                    : fmt::format("{} = {:.4g}", quantity.key, value);
}

/// The quantities, separated by commas, on indented lines that fit a terminal.
std::string quantity_lines(const std::vector<Quantity>& quantities) {
  std::string text, line;
  for (const Quantity& quantity : quantities) {
    const std::string item = quantity_text(quantity);
    if (line.size() + item.size() > 96)
      text += std::exchange(line, "") + ",\n";
    line += (line.empty() ? "  " : ", ") + item;
  }
  return line.empty() ? text : text + line + '\n';
}

} // namespace
} // namespace paper

std::string theory_json(const TheoryResults& results) {
  // The head is that of every results.json. It holds no check: an assumption that fails is a finding.
  Results head;
  head.problem = results.problem;
  head.assumptions = results.assumptions;
  auto json = nlohmann::ordered_json::parse(results_json(head));
  for (const Statement& statement : results.statements) {
    auto& entry = json["theory"][statement.key];
    for (const Quantity& quantity : statement.quantities) {
      entry[quantity.key]["value"] = quantity.value ? nlohmann::ordered_json(*quantity.value) : nullptr;
      entry[quantity.key]["log10"] = quantity.log10;
    }
    entry["notes"] = statement.notes;
  }
  return json.dump(2) + '\n';
}

std::string theory_summary(const TheoryResults& results) {
  std::string text = "Assumptions of the paper's existence theory (the error bounds of `verify` need less)\n";
  for (const Assumption& assumption : results.assumptions)
    text += fmt::format("  {:8}{}: {}\n", name(assumption.status), assumption.title, assumption.reason);
  for (const Statement& statement : results.statements) {
    text += fmt::format("\n{}\n{}", statement.title, paper::quantity_lines(statement.quantities));
    for (const std::string& note : statement.notes)
      text += fmt::format("  {}\n", note);
  }
  return text;
}

} // namespace wavecert::compare
