#include "formula/nodes.h"

#include <fmt/core.h>

namespace wavecert {
namespace {

enum class Binding { sum, product, negation, power, atom };

Binding binding(const Formula::Node& node) {
  switch (node.operation) {
  case Operation::add:
  case Operation::subtract: return Binding::sum;
  case Operation::multiply:
  case Operation::divide:
  case Operation::signed_power: return Binding::product;
  case Operation::negate: return Binding::negation;
  case Operation::power: return Binding::power;
  default: return node.number < 0 ? Binding::negation : Binding::atom;
  }
}

// In parentheses unless the node binds at least as tightly as `needed`.
std::string node_text(const Formula::Node& node, Binding needed = Binding::sum) {
  if (binding(node) < needed)
    return "(" + node_text(node) + ")";
  const auto infix = [&](const char* symbol, Binding right) {
    return node_text(*node.left, binding(node)) + symbol + node_text(*node.right, right);
  };
  switch (node.operation) {
  case Operation::constant: return fmt::format("{}", node.number + 0.0); // adding 0 turns −0 into 0
  case Operation::variable:
    return std::array{"x", "y", "z", "x4", "x5", "t", "u"}[static_cast<unsigned>(node.variable)];
  case Operation::add: return infix(" + ", Binding::product);
  case Operation::subtract: return infix(" - ", Binding::product);
  case Operation::multiply: return infix("*", Binding::power);
  case Operation::divide: return infix("/", Binding::power);
  case Operation::negate: return "-" + node_text(*node.left, Binding::power);
  case Operation::power: return fmt::format("{}^{}", node_text(*node.left, Binding::atom), node.number);
  case Operation::signed_power: return fmt::format("sign({0})*abs({0})^{1}", node_text(*node.left), node.number);
  default:
    const auto named = std::find_if(named_operations().begin(), named_operations().end(),
                                    [&](const auto& entry) { return entry.second == node.operation; });
    return fmt::format("{}({})", named->first, node_text(*node.left));
  }
}

} // namespace

std::string Formula::text() const {
  return node_text(*root_);
}

} // namespace wavecert
