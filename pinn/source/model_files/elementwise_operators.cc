#include "model_files/operators.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <numbers>

namespace wavecert::pinn::model_files {
namespace {

using Binary = Tensor (Algebra::*)(const Tensor&, const Tensor&) const;

Formula of_unknown(Operation operation) {
  return apply(operation, Variable::u);
}

Formula positive_part(const Formula& a) {
  return 0.5 * (a + apply(Operation::abs, a));
}

Formula clamped_to_unit(const Formula& a) {
  return positive_part(a) - positive_part(a - 1.0);
}

Function basic_function(Operation operation) {
  const Formula u = Variable::u;
  switch (operation) {
  case Operation::tanh: return activation_function(Activation::tanh);
  case Operation::sin: return activation_function(Activation::sin);
  case Operation::sqrt:
  case Operation::log:
  case Operation::abs:
  case Operation::sign: return {of_unknown(operation), u};
  case Operation::tan: return {of_unknown(operation), of_unknown(Operation::cos)};
  case Operation::asin:
  case Operation::acos: return {of_unknown(operation), (1.0 - u) * (1.0 + u)};
  default: return {of_unknown(operation)};
  }
}

/// Combines all inputs from the left.
Operator folding(Binary binary) {
  return single([binary](const Call& call) {
    Tensor result = *call.all_inputs().front();
    for (Index index = 1; index < std::ssize(call.inputs); ++index)
      result = (call.algebra.*binary)(result, call.input(index));
    return result;
  });
}

Operator applying(std::function<Function(const Call&)> function) {
  return single(
      [function = std::move(function)](const Call& call) { return call.algebra.apply(function(call), call.input(0)); });
}

Operator applying(const Function& function) {
  return applying([function](const Call&) { return function; });
}

/// gain · (u for u > 0, otherwise alpha (exp(u / width) − 1)). Without a branch that overflows.
Function exponential_unit(double alpha, double width, double gain) {
  const Formula u = Variable::u, negative_part = u - positive_part(u);
  return {gain * (positive_part(u) + alpha * (apply(Operation::exp, negative_part / width) - 1.0)), u};
}

Tensor gelu_operator(const Call& call) {
  const Algebra& algebra = call.algebra;
  if (call.text("approximate") != "tanh")
    return algebra.apply(activation_function(Activation::gelu), call.input(0));
  // (1 + tanh w) / 2 is sigmoid(2w).
  const Formula u = Variable::u;
  const Tensor inner = algebra.apply({std::sqrt(8 / std::numbers::pi) * (u + 0.044715 * pow(u, 3.0))}, call.input(0));
  return algebra.multiply(call.input(0), algebra.apply(activation_function(Activation::sigmoid), inner));
}

Tensor negation(const Algebra& algebra, const Tensor& truth) {
  return algebra.apply({1.0 - Formula(Variable::u)}, truth);
}

Tensor differs(const Algebra& algebra, const Tensor& a, const Tensor& b) {
  return algebra.add(algebra.greater(a, b), algebra.greater(b, a));
}

Tensor cast(const Algebra& algebra, Tensor tensor, NumberType type) {
  if (type == NumberType::boolean && tensor.type != type)
    return differs(algebra, tensor, scalar_tensor(0));
  for (Scalar& entry : tensor.entries) {
    if (is_floating(type) && !is_floating(tensor.type) && algebra.batch_size() == dynamic_batch_size &&
        std::abs(entry.number) > 1e6)
      refuse_mixing_points();
    if (entry.varies() && !is_floating(type) && is_floating(tensor.type))
      throw InputError("it rounds a value that depends on the point to a whole number");
    // Constants are rounded as the file says, since that fixes the function. Values at the points stay doubles.
    if (!is_floating(type))
      entry.number = std::trunc(entry.number);
    else if (type == NumberType::float32)
      entry.number = static_cast<float>(entry.number);
    else if (type == NumberType::float16)
      entry.number = static_cast<double>(Eigen::half(entry.number));
    else if (type == NumberType::bfloat16)
      entry.number = static_cast<double>(Eigen::bfloat16(entry.number));
    if (!std::isfinite(entry.number))
      throw InputError("it makes a constant infinite");
  }
  tensor.type = type;
  return tensor;
}

void add_activations(Operators& operators) {
  const Formula u = Variable::u;
  operators["Sigmoid"] = applying(activation_function(Activation::sigmoid));
  operators["Softplus"] = applying(activation_function(Activation::softplus));
  operators["Gelu"] = single(gelu_operator);
  operators["Swish"] = single([](const Call& call) {
    const Tensor scaled = call.algebra.multiply(call.input(0), scalar_tensor(call.number("alpha", 1)));
    return call.algebra.multiply(call.input(0), call.algebra.apply(activation_function(Activation::sigmoid), scaled));
  });
  operators["Mish"] = single([](const Call& call) {
    const Tensor softplus = call.algebra.apply(activation_function(Activation::softplus), call.input(0));
    return call.algebra.multiply(call.input(0), call.algebra.apply(activation_function(Activation::tanh), softplus));
  });

  operators["Relu"] = applying({positive_part(u), u});
  operators["Softsign"] = applying({u / (1.0 + of_unknown(Operation::abs)), u});
  operators["HardSwish"] = applying({u * clamped_to_unit(u / 6.0 + 0.5), pow(u, 2.0) - 9.0});
  operators["HardSigmoid"] = applying([u](const Call& call) {
    const Formula line = call.number("alpha", 0.2F) * u + call.number("beta", 0.5);
    return Function{clamped_to_unit(line), line * (1.0 - line)};
  });
  operators["LeakyRelu"] = applying([u](const Call& call) {
    return Function{positive_part(u) + call.number("alpha", 0.01F) * (u - positive_part(u)), u};
  });
  operators["Elu"] = applying([](const Call& call) { return exponential_unit(call.number("alpha", 1), 1, 1); });
  operators["Celu"] =
      applying([](const Call& call) { return exponential_unit(call.number("alpha", 1), call.number("alpha", 1), 1); });
  operators["Selu"] = applying([](const Call& call) {
    return exponential_unit(call.number("alpha", 1.67326319F), 1, call.number("gamma", 1.05070102F));
  });
  operators["PRelu"] = single([](const Call& call) {
    const Tensor& a = call.input(0);
    return call.algebra.select(call.algebra.greater(a, scalar_tensor(0)), a, call.algebra.multiply(a, call.input(1)));
  });
}

void add_branches(Operators& operators) {
  const auto comparing = [](Index left, bool is_negated) {
    return single([=](const Call& call) {
      const Tensor truth = call.algebra.greater(call.input(left), call.input(1 - left));
      return is_negated ? negation(call.algebra, truth) : truth;
    });
  };
  operators["Greater"] = comparing(0, false);
  operators["Less"] = comparing(1, false);
  operators["LessOrEqual"] = comparing(0, true);
  operators["GreaterOrEqual"] = comparing(1, true);
  operators["Equal"] = single(
      [](const Call& call) { return negation(call.algebra, differs(call.algebra, call.input(0), call.input(1))); });
  operators["Not"] = single([](const Call& call) { return negation(call.algebra, call.input(0)); });
  operators["And"] = folding(&Algebra::multiply);
  operators["Or"] = operators["Max"] = folding(&Algebra::maximum);
  operators["Min"] = folding(&Algebra::minimum);
  operators["Where"] =
      single([](const Call& call) { return call.algebra.select(call.input(0), call.input(1), call.input(2)); });
  operators["Clip"] = single([](const Call& call) {
    Tensor result = call.input(0);
    if (const Tensor* lowest = call.setting("min", 1))
      result = call.algebra.maximum(result, *lowest);
    if (const Tensor* highest = call.setting("max", 2))
      result = call.algebra.minimum(result, *highest);
    return result;
  });
}

} // namespace

Function activation_function(Activation activation) {
  return {activation_formula(activation), 1.0, activation};
}

const std::map<Operation, std::string>& operator_names() {
  static const std::map<Operation, std::string> names{
      {Operation::add, "Add"},     {Operation::subtract, "Sub"}, {Operation::multiply, "Mul"},
      {Operation::divide, "Div"},  {Operation::negate, "Neg"},   {Operation::power, "Pow"},
      {Operation::sqrt, "Sqrt"},   {Operation::exp, "Exp"},      {Operation::log, "Log"},
      {Operation::sin, "Sin"},     {Operation::cos, "Cos"},      {Operation::tan, "Tan"},
      {Operation::asin, "Asin"},   {Operation::acos, "Acos"},    {Operation::atan, "Atan"},
      {Operation::sinh, "Sinh"},   {Operation::cosh, "Cosh"},    {Operation::tanh, "Tanh"},
      {Operation::asinh, "Asinh"}, {Operation::erf, "Erf"},      {Operation::abs, "Abs"},
      {Operation::sign, "Sign"}};
  return names;
}

NumberType onnx_number_type(Index code) {
  static const std::map<Index, NumberType> types{
      {1, NumberType::float32},  {2, NumberType::uint8},    {3, NumberType::int8},    {5, NumberType::int16},
      {6, NumberType::int32},    {7, NumberType::int64},    {9, NumberType::boolean}, {10, NumberType::float16},
      {11, NumberType::float64}, {16, NumberType::bfloat16}};
  if (!types.contains(code))
    throw InputError(fmt::format("ONNX's data type {} is not supported; export in float32 or float64", code));
  return types.at(code);
}

void add_elementwise_operators(Operators& operators) {
  const Formula u = Variable::u;
  for (const auto& [operation, name] : operator_names())
    if (operation >= Operation::sqrt)
      operators[name] = applying(basic_function(operation));
  operators["Reciprocal"] = applying({1.0 / u, u});
  operators["Atanh"] = applying({0.5 * apply(Operation::log, (1.0 + u) / (1.0 - u)), (1.0 - u) * (1.0 + u)});
  operators["Neg"] = single([](const Call& call) { return call.algebra.multiply(call.input(0), scalar_tensor(-1)); });
  operators["Add"] = operators["Sum"] = folding(&Algebra::add);
  operators["Sub"] = folding(&Algebra::subtract);
  operators["Mul"] = folding(&Algebra::multiply);
  operators["Div"] = folding(&Algebra::divide);
  operators["Pow"] = folding(&Algebra::power);
  operators["Cast"] = single(
      [](const Call& call) { return cast(call.algebra, call.input(0), onnx_number_type(call.integer("to", 0))); });
  operators["CastLike"] =
      single([](const Call& call) { return cast(call.algebra, call.input(0), call.input(1).type); });
  add_activations(operators);
  add_branches(operators);
}

} // namespace wavecert::pinn::model_files
