#pragma once

#include <wavecert/params/formula.h>

#include <array>
#include <cmath>
#include <span>

namespace wavecert {

// Other number types supply these, and the standard functions, by argument-dependent lookup.
inline double sign(double a) {
  return a > 0 ? 1.0 : a < 0 ? -1.0 : a;
}
inline double signed_power(double a, double exponent) {
  return a == 0 ? 0.0 : std::copysign(std::pow(std::abs(a), exponent), a);
}
inline double power(double a, double exponent) {
  if (!(exponent >= 1 && exponent <= 16) || exponent != static_cast<int>(exponent))
    return std::pow(a, exponent);
  double product = a;
  for (int factors = 1; factors < static_cast<int>(exponent); ++factors)
    product *= a;
  return product;
}

/// The meaning of every Operation on any number type: out[i] = operation(a[i], b[i]) for i < count.
template <class Number>
void operate(Operation operation, double exponent, const Number* a, const Number* b, Number* out, Index count) {
  using std::abs, std::acos, std::asin, std::asinh, std::atan, std::cos, std::cosh, std::erf, std::exp, std::log,
      std::sin, std::sinh, std::sqrt, std::tan, std::tanh;
  const auto each = [&](auto function) {
    for (Index i = 0; i < count; ++i)
      out[i] = function(i);
  };
  switch (operation) {
  case Operation::constant:
  case Operation::variable: break;
  case Operation::add: return each([&](Index i) { return a[i] + b[i]; });
  case Operation::subtract: return each([&](Index i) { return a[i] - b[i]; });
  case Operation::multiply: return each([&](Index i) { return a[i] * b[i]; });
  case Operation::divide: return each([&](Index i) { return a[i] / b[i]; });
  case Operation::negate: return each([&](Index i) { return -a[i]; });
  case Operation::power:
    // A literal exponent lets the compiler vectorise the two common cases.
    if (exponent == 2)
      return each([&](Index i) { return power(a[i], 2.0); });
    if (exponent == 3)
      return each([&](Index i) { return power(a[i], 3.0); });
    return each([&](Index i) { return power(a[i], exponent); });
  case Operation::signed_power: return each([&](Index i) { return signed_power(a[i], exponent); });
  case Operation::sqrt: return each([&](Index i) { return sqrt(a[i]); });
  case Operation::exp: return each([&](Index i) { return exp(a[i]); });
  case Operation::log: return each([&](Index i) { return log(a[i]); });
  case Operation::sin: return each([&](Index i) { return sin(a[i]); });
  case Operation::cos: return each([&](Index i) { return cos(a[i]); });
  case Operation::tan: return each([&](Index i) { return tan(a[i]); });
  case Operation::asin: return each([&](Index i) { return asin(a[i]); });
  case Operation::acos: return each([&](Index i) { return acos(a[i]); });
  case Operation::atan: return each([&](Index i) { return atan(a[i]); });
  case Operation::sinh: return each([&](Index i) { return sinh(a[i]); });
  case Operation::cosh: return each([&](Index i) { return cosh(a[i]); });
  case Operation::tanh: return each([&](Index i) { return tanh(a[i]); });
  case Operation::asinh: return each([&](Index i) { return asinh(a[i]); });
  case Operation::erf: return each([&](Index i) { return erf(a[i]); });
  case Operation::abs: return each([&](Index i) { return abs(a[i]); });
  case Operation::sign: return each([&](Index i) { return sign(a[i]); });
  }
}

/// Several formulas as one list of instructions, in which equal parts are computed once. Thread-safe.
class Program {
public:
  struct Instruction {
    Operation operation;
    double number;
    Variable variable;
    unsigned left, right; ///< the earlier instructions that give the operands
  };

  /// For each Variable, its values at the points; null if no formula uses it.
  template <class Number>
  using Inputs = std::array<const Number*, variable_count>;

  explicit Program(const std::vector<Formula>& formulas);

  const std::vector<Instruction>& instructions() const { return instructions_; }
  /// For each formula, the instruction that gives it.
  const std::vector<unsigned>& results() const { return results_; }

  /// Evaluates `count` points on the calling thread; outputs[k] receives formula k.
  template <class Number>
  void run(const Inputs<Number>& inputs, std::span<Number* const> outputs, Index count) const;

  /// One column for each formula, at `points` (space coordinates, then t), on all threads.
  Table evaluate(const Points& points, const Array& unknown = {}) const;

private:
  std::vector<Instruction> instructions_;
  std::vector<unsigned> results_;
};

template <class Number>
void Program::run(const Inputs<Number>& inputs, std::span<Number* const> outputs, Index count) const {
  const Index block = std::min<Index>(count, 128);
  std::vector<Number> storage(instructions_.size() * block);
  std::vector<const Number*> values(instructions_.size());
  for (Index begin = 0; begin < count; begin += block) {
    const Index size = std::min(block, count - begin);
    for (std::size_t k = 0; k < instructions_.size(); ++k) {
      const Instruction& step = instructions_[k];
      Number* out = storage.data() + k * block;
      values[k] = step.operation == Operation::variable ? inputs[static_cast<unsigned>(step.variable)] + begin : out;
      if (step.operation != Operation::constant)
        operate(step.operation, step.number, values[step.left], values[step.right], out, size);
      else if (begin == 0)
        std::fill_n(out, size, Number(step.number));
    }
    for (std::size_t k = 0; k < results_.size(); ++k)
      std::copy_n(values[results_[k]], size, outputs[k] + begin);
  }
}

extern template void Program::run<double>(const Inputs<double>&, std::span<double* const>, Index) const;

} // namespace wavecert
