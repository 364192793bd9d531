// Questions about the parts of a formula.
#include "formula/nodes.h"

#include <cmath>

namespace wavecert {

std::vector<Formula> subformulas(const Formula& formula) {
  std::vector<Formula> parts;
  fold_nodes<bool>(formula, [&](const Formula& part, const auto& recurse) {
    for (const auto& operand : {part.root().left, part.root().right})
      if (operand)
        recurse(Formula(operand));
    parts.push_back(part);
    return true;
  });
  return parts;
}

std::vector<Formula> Formula::kink_arguments() const {
  std::vector<Formula> arguments;
  for (const Formula& part : subformulas(*this)) {
    const Operation operation = part.root().operation;
    if (operation == Operation::abs || operation == Operation::sign || operation == Operation::sqrt ||
        operation == Operation::signed_power ||
        (operation == Operation::power && part.root().number != std::round(part.root().number)))
      arguments.push_back(left_operand(part));
    else if (operation == Operation::asin || operation == Operation::acos)
      arguments.push_back(1.0 - pow(left_operand(part), 2.0));
  }
  return arguments;
}

std::vector<Formula> pole_arguments(const Formula& formula) {
  std::vector<Formula> arguments;
  for (const Formula& part : subformulas(formula)) {
    const Operation operation = part.root().operation;
    if (operation == Operation::divide && !right_operand(part).constant())
      arguments.push_back(right_operand(part));
    else if (operation == Operation::tan)
      arguments.push_back(apply(Operation::cos, left_operand(part)));
    else if (operation == Operation::log || (part.root().left && part.root().number < 0))
      arguments.push_back(left_operand(part));
  }
  return arguments;
}

const std::map<std::string, Operation>& named_operations() {
  using enum Operation;
  static const std::map<std::string, Operation> names{{"sqrt", sqrt},   {"exp", exp},   {"log", log},   {"sin", sin},
                                                      {"cos", cos},     {"tan", tan},   {"asin", asin}, {"acos", acos},
                                                      {"atan", atan},   {"sinh", sinh}, {"cosh", cosh}, {"tanh", tanh},
                                                      {"asinh", asinh}, {"erf", erf},   {"abs", abs},   {"sign", sign}};
  return names;
}

} // namespace wavecert
