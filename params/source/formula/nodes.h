#pragma once

#include <wavecert/params/formula.h>

#include <functional>
#include <unordered_map>

namespace wavecert {

/// Computes `rule(node, recurse)` for the root, where `recurse(operand)` gives an operand's result. Each node is
/// visited once, however often it is shared.
template <class Result, class Rule>
Result fold_nodes(const Formula& root, const Rule& rule) {
  std::unordered_map<const Formula::Node*, Result> known;
  const std::function<Result(const Formula&)> recurse = [&](const Formula& formula) {
    if (const auto found = known.find(&formula.root()); found != known.end())
      return found->second;
    return known.emplace(&formula.root(), rule(formula, recurse)).first->second;
  };
  return recurse(root);
}

inline Formula left_operand(const Formula& formula) {
  return Formula(formula.root().left);
}

inline Formula right_operand(const Formula& formula) {
  return Formula(formula.root().right);
}

/// Every node as a formula, operands first.
std::vector<Formula> subformulas(const Formula& formula);

/// Denominators and the like: the formula is bounded wherever none of them is zero.
std::vector<Formula> pole_arguments(const Formula& formula);

/// The operations that are written as a function of one argument, by name.
const std::map<std::string, Operation>& named_operations();

} // namespace wavecert
