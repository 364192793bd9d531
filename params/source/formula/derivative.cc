#include "formula/nodes.h"

#include <numbers>

namespace wavecert {
namespace {

// φ'(a) for result = φ(a).
Formula outer_derivative(const Formula& result) {
  const Formula a = left_operand(result);
  const double exponent = result.root().number;
  switch (result.root().operation) {
  case Operation::negate: return -1.0;
  case Operation::power: return exponent * pow(a, exponent - 1);
  case Operation::signed_power: return exponent * pow(apply(Operation::abs, a), exponent - 1);
  case Operation::sqrt: return 0.5 / result;
  case Operation::exp: return result;
  case Operation::log: return 1.0 / a;
  case Operation::sin: return apply(Operation::cos, a);
  case Operation::cos: return -apply(Operation::sin, a);
  case Operation::tan: return 1.0 + result * result;
  case Operation::asin: return pow(1.0 - a * a, -0.5);
  case Operation::acos: return -pow(1.0 - a * a, -0.5);
  case Operation::atan: return 1.0 / (1.0 + a * a);
  case Operation::sinh: return apply(Operation::cosh, a);
  case Operation::cosh: return apply(Operation::sinh, a);
  case Operation::tanh: return 1.0 - result * result;
  case Operation::asinh: return pow(1.0 + a * a, -0.5);
  case Operation::erf: return 2 * std::numbers::inv_sqrtpi * apply(Operation::exp, -(a * a));
  case Operation::abs: return apply(Operation::sign, a);
  default: return 0.0;
  }
}

// b'/b, without the overflow of cosh far from the centre of a soliton.
Formula logarithmic_derivative(const Formula& b, const std::function<Formula(const Formula&)>& derivative) {
  switch (b.root().operation) {
  case Operation::cosh: return apply(Operation::tanh, left_operand(b)) * derivative(left_operand(b));
  case Operation::power: return b.root().number * logarithmic_derivative(left_operand(b), derivative);
  default: return derivative(b) / b;
  }
}

} // namespace

Formula Formula::derivative(Variable variable) const {
  return fold_nodes<Formula>(*this, [&](const Formula& formula, const auto& prime) -> Formula {
    if (!formula.depends_on(variable))
      return 0.0;
    const Node& node = formula.root();
    if (node.operation == Operation::variable)
      return 1.0;
    const Formula a = left_operand(formula), b = right_operand(formula);
    if (node.operation == Operation::power && a.root().operation == Operation::abs)
      return node.number * apply(Operation::signed_power, left_operand(a), node.number - 1) * prime(left_operand(a));
    switch (node.operation) {
    case Operation::add: return prime(a) + prime(b);
    case Operation::subtract: return prime(a) - prime(b);
    case Operation::multiply: return prime(a) * b + a * prime(b);
    case Operation::divide: return prime(a) / b - formula * logarithmic_derivative(b, prime);
    default: return outer_derivative(formula) * prime(a);
    }
  });
}

} // namespace wavecert
