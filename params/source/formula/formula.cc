// Building formulas, with the simplifications that keep derivatives small and defined.
#include "formula/nodes.h"

#include <wavecert/params/program.h>

namespace wavecert {
namespace {

Formula make_node(Operation operation, double number, const Formula& a, const Formula* b = nullptr) {
  const unsigned variables = a.root().variables | (b ? b->root().variables : 0);
  if (variables == 0) {
    double value = 0;
    operate(operation, number, &a.root().number, &(b ? b : &a)->root().number, &value, 1);
    return value;
  }
  return Formula(std::make_shared<const Formula::Node>(
      Formula::Node{operation, number, Variable::x1, a.shared_root(), b ? b->shared_root() : nullptr, variables}));
}

bool is(const Formula& formula, Operation operation) {
  return formula.root().operation == operation;
}

bool is_same(const Formula& a, const Formula& b) {
  return &a.root() == &b.root() ||
         (is(a, Operation::variable) && is(b, Operation::variable) && a.root().variable == b.root().variable);
}

// product · a with |a|^p · a written as one signed power, whose derivatives intervals can bound at a = 0.
std::optional<Formula> merge_into_signed_power(const Formula& product, const Formula& a, int depth = 2) {
  const bool is_power = is(product, Operation::power);
  const Formula base = is_power ? left_operand(product) : product;
  if (is(base, Operation::abs) && is_same(left_operand(base), a))
    return apply(Operation::signed_power, a, 1 + (is_power ? product.root().number : 1));
  if (is(product, Operation::multiply) && depth > 0)
    if (const auto merged = merge_into_signed_power(right_operand(product), a, depth - 1))
      return left_operand(product) * *merged;
  return std::nullopt;
}

} // namespace

Formula::Formula(double constant) : root_(std::make_shared<const Node>(Node{.number = constant})) {}

Formula::Formula(Variable variable)
    : root_(std::make_shared<const Node>(Node{.operation = Operation::variable,
                                              .variable = variable,
                                              .variables = 1U << static_cast<unsigned>(variable)})) {}

std::optional<double> Formula::constant() const {
  return root_->operation == Operation::constant ? std::optional(root_->number) : std::nullopt;
}

Formula operator+(const Formula& a, const Formula& b) {
  return a.is_zero() ? b : b.is_zero() ? a : make_node(Operation::add, 0, a, &b);
}

Formula operator-(const Formula& a, const Formula& b) {
  return b.is_zero() ? a : a.is_zero() ? -b : is_same(a, b) ? 0.0 : make_node(Operation::subtract, 0, a, &b);
}

Formula operator*(const Formula& a, const Formula& b) {
  if (a.constant() && b.constant())
    return make_node(Operation::multiply, 0, a, &b);
  if (b.constant())
    return b * a;
  if (a.is_zero())
    return 0.0;
  if (a.constant() == 1.0)
    return b;
  if (a.constant() == -1.0)
    return -b;
  if (a.constant() && is(b, Operation::multiply) && left_operand(b).constant())
    return (a * left_operand(b)) * right_operand(b);
  if (is_same(a, b))
    return apply(Operation::power, a, 2);
  if (const auto merged = merge_into_signed_power(a, b))
    return *merged;
  if (const auto merged = merge_into_signed_power(b, a))
    return *merged;
  return make_node(Operation::multiply, 0, a, &b);
}

Formula operator/(const Formula& a, const Formula& b) {
  return b.constant() == 1.0 || (a.is_zero() && !b.constant()) ? a : make_node(Operation::divide, 0, a, &b);
}

Formula operator-(const Formula& a) {
  return apply(Operation::negate, a);
}

Formula pow(const Formula& base, const Formula& exponent) {
  if (const auto number = exponent.constant())
    return apply(Operation::power, base, *number);
  return apply(Operation::exp, exponent * apply(Operation::log, base));
}

Formula apply(Operation operation, const Formula& a, double exponent) {
  const bool is_power = operation == Operation::power || operation == Operation::signed_power;
  if (is_power && exponent == 1)
    return a;
  if (is_power && exponent == 0)
    return operation == Operation::power ? Formula(1.0) : apply(Operation::sign, a);
  if (operation == Operation::power && is(a, Operation::abs) && std::fmod(exponent, 2) == 0)
    return apply(Operation::power, left_operand(a), exponent);
  if (operation == Operation::signed_power && std::fmod(exponent, 2) == 1)
    return apply(Operation::power, a, exponent);
  if (operation == Operation::negate && is(a, Operation::negate))
    return left_operand(a);
  return make_node(operation, is_power ? exponent : 0, a);
}

Formula Formula::substitute(Variable variable, const Formula& replacement) const {
  return fold_nodes<Formula>(*this, [&](const Formula& formula, const auto& recurse) -> Formula {
    if (!formula.depends_on(variable))
      return formula;
    if (is(formula, Operation::variable))
      return replacement;
    const Formula a = recurse(left_operand(formula));
    switch (formula.root().operation) {
    case Operation::add: return a + recurse(right_operand(formula));
    case Operation::subtract: return a - recurse(right_operand(formula));
    case Operation::multiply: return a * recurse(right_operand(formula));
    case Operation::divide: return a / recurse(right_operand(formula));
    default: return apply(formula.root().operation, a, formula.root().number);
    }
  });
}

Array Formula::evaluate(const Points& points, const Array& unknown) const {
  return Program({*this}).evaluate(points, unknown).col(0);
}

} // namespace wavecert
