#pragma once

#include <wavecert/params/arrays.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavecert {

enum class Variable : std::uint8_t { x1, x2, x3, x4, x5, t, u };
constexpr unsigned variable_count = 7;

constexpr Variable space_variable(unsigned axis) {
  return static_cast<Variable>(axis);
}

/// The variable that a column of Points holds.
constexpr Variable column_variable(unsigned column, unsigned dimension) {
  return column < dimension ? space_variable(column) : Variable::t;
}

/// What formulas are made of. The parser writes all other functions (sech, min, log10, ...) in terms of these.
enum class Operation : std::uint8_t {
  constant,
  variable,
  // Two operands.
  add,
  subtract,
  multiply,
  divide,
  // One operand; the powers take their constant exponent from the node.
  negate,
  power,
  signed_power, ///< sign(a) |a|^p, and 0 at a = 0: keeps the derivatives of |u|^p u defined at u = 0
  sqrt,
  exp,
  log,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  erf,
  abs,
  sign,
};

/// The names that a formula may use.
struct FormulaScope {
  unsigned dimension = 3;
  bool has_time = true;
  bool has_unknown = true;
  std::map<std::string, double> constants = {};
};

/// An immutable expression in x, t and u. Copies share their nodes, and constant parts are folded.
class Formula {
public:
  struct Node {
    Operation operation = Operation::constant;
    double number = 0; ///< the constant, or the exponent of a power
    Variable variable = Variable::x1;
    std::shared_ptr<const Node> left = nullptr, right = nullptr;
    unsigned variables = 0; ///< bit i is set if the node depends on Variable i
  };

  Formula(double constant = 0);
  Formula(Variable variable);
  explicit Formula(std::shared_ptr<const Node> root) : root_(std::move(root)) {}

  /// Throws InputError with the position, the cause and the fix.
  static Formula parse(std::string_view text, const FormulaScope& scope = {});

  /// Text that parses back to the same formula.
  std::string text() const;

  const Node& root() const { return *root_; }
  const std::shared_ptr<const Node>& shared_root() const { return root_; }
  bool depends_on(Variable variable) const { return (root_->variables >> static_cast<unsigned>(variable) & 1U) != 0; }
  std::optional<double> constant() const;
  bool is_zero() const { return constant() == 0.0; }

  /// Exact, except at kinks, where it ignores the jump of sign().
  Formula derivative(Variable variable) const;
  Formula substitute(Variable variable, const Formula& replacement) const;

  /// The arguments of abs, sign, roots and fractional powers: the formula is smooth wherever none of them is zero.
  std::vector<Formula> kink_arguments() const;

  /// The values at `points` (space coordinates, then t). For repeated calls or several formulas, use a Program.
  Array evaluate(const Points& points, const Array& unknown = {}) const;

private:
  std::shared_ptr<const Node> root_;
};

Formula operator+(const Formula& a, const Formula& b);
Formula operator-(const Formula& a, const Formula& b);
Formula operator*(const Formula& a, const Formula& b);
Formula operator/(const Formula& a, const Formula& b);
Formula operator-(const Formula& a);
Formula pow(const Formula& base, const Formula& exponent);

/// Applies an operation with one operand; `exponent` is for the powers.
Formula apply(Operation operation, const Formula& a, double exponent = 0);

} // namespace wavecert
