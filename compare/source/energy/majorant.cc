#include "energy/majorant.h"

#include <wavecert/params/program.h>

namespace wavecert::compare::energy {
namespace {

void add_term(PowerSum& sum, double exponent, Interval coefficient) {
  sum[exponent] = (coefficient + sum[exponent]).upper;
}

PowerSum product(const PowerSum& a, const PowerSum& b) {
  PowerSum result;
  for (const auto& [first_exponent, first] : a)
    for (const auto& [second_exponent, second] : b)
      add_term(result, first_exponent + second_exponent, Interval(first) * second);
  return result;
}

/// The fractional part of the power is subadditive.
PowerSum raised(const PowerSum& base, double exponent) {
  const int whole = static_cast<int>(exponent);
  PowerSum result;
  if (exponent == whole)
    result[0] = 1;
  else
    for (const auto& [inner, coefficient] : base)
      add_term(result, inner * (exponent - whole), power(Interval(coefficient), exponent - whole));
  for (int factors = 0; factors < whole; ++factors)
    result = product(result, base);
  return result;
}

std::optional<PowerSum> constant_majorant(Interval range) {
  if (!std::isfinite(range.lower) || !std::isfinite(range.upper))
    return std::nullopt;
  return range.magnitude() == 0 ? PowerSum{} : PowerSum{{0, range.magnitude()}};
}

Region with_any_unknown(Region region) {
  region[Variable::u] = Interval::whole();
  return region;
}

/// `formula` where `argument` is zero, with t standing for the sign of the argument.
Formula on_zero_set(const Formula& formula, const std::string& argument) {
  const Formula::Node& node = formula.root();
  if (formula.text() == argument)
    return 0.0;
  if (!node.left)
    return formula;
  if (node.operation == Operation::sign && Formula(node.left).text() == argument)
    return Variable::t;
  const Formula left = on_zero_set(Formula(node.left), argument);
  if (!node.right)
    return apply(node.operation, left, node.number);
  const Formula right = on_zero_set(Formula(node.right), argument);
  switch (node.operation) {
  case Operation::add: return left + right;
  case Operation::subtract: return left - right;
  case Operation::multiply: return left * right;
  default: return left / right;
  }
}

bool part_may_jump(const Formula& part, const Formula& whole, const Region& region) {
  const Formula::Node& node = part.root();
  if (!node.left || !part.depends_on(Variable::u))
    return false;
  const Formula argument(node.left);
  const bool is_step = node.operation == Operation::signed_power && node.number <= 0;
  if ((is_step || node.operation == Operation::sign) && natural_range(argument, region).contains(0) &&
      (is_step || on_zero_set(whole, argument.text()).depends_on(Variable::t)))
    return true;
  return part_may_jump(argument, whole, region) || (node.right && part_may_jump(Formula(node.right), whole, region));
}

} // namespace

Interval natural_range(const Formula& formula, const Region& region) {
  Program::Inputs<Interval> inputs{};
  for (unsigned i = 0; i < variable_count; ++i)
    inputs[i] = &region.sides[i];
  Interval range;
  Program({formula}).run<Interval>(inputs, std::array{&range}, 1);
  return range;
}

std::optional<PowerSum> majorant(const Formula& formula, const Region& region) {
  constexpr double largest_power = 64;
  if (!formula.depends_on(Variable::u))
    return constant_majorant(enclose(formula, region));
  if (auto bounded = constant_majorant(natural_range(formula, with_any_unknown(region))))
    return bounded;
  const Formula::Node& node = formula.root();
  if (node.operation == Operation::variable)
    return PowerSum{{0, region[Variable::u].magnitude()}, {1, 1}};

  auto left = majorant(Formula(node.left), region);
  std::optional<PowerSum> right;
  if (node.operation == Operation::divide)
    right = constant_majorant(Interval(1) / natural_range(Formula(node.right), with_any_unknown(region)));
  else if (node.right)
    right = majorant(Formula(node.right), region);
  if (!left || (node.right && !right))
    return std::nullopt;

  switch (node.operation) {
  case Operation::add:
  case Operation::subtract:
    for (const auto& [exponent, coefficient] : right.value_or(PowerSum{}))
      add_term(*left, exponent, coefficient);
    return left;
  case Operation::multiply:
  case Operation::divide: return product(*left, right.value_or(PowerSum{}));
  case Operation::negate:
  case Operation::abs:
  case Operation::asinh: return left;
  case Operation::sqrt: return raised(*left, 0.5);
  case Operation::power:
  case Operation::signed_power:
    return node.number > 0 && node.number <= largest_power ? std::optional(raised(*left, node.number)) : std::nullopt;
  default: return std::nullopt;
  }
}

bool may_jump(const Formula& formula, const Region& region) {
  return part_may_jump(formula, formula, region);
}

} // namespace wavecert::compare::energy
