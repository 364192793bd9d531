#include "energy/rigorous/functions.h"

#include "energy/rigorous/series.h"

namespace wavecert::compare::energy {
namespace {

TaylorModel smooth_function(Operation operation, double exponent, const TaylorModel& a);

/// Where the function is not smooth, its values can still be enclosed.
TaylorModel rough_function(Operation operation, double exponent, const TaylorModel& a) {
  const Interval argument = a.range();
  Interval range;
  operate(operation, exponent, &argument, &argument, &range, 1);
  return TaylorModel::rough(a.monomials(), range);
}

TaylorModel raised(const TaylorModel& a, double exponent) {
  if (!(exponent >= 1 && exponent <= 16) || exponent != std::floor(exponent))
    return smooth_function(Operation::power, exponent, a);
  TaylorModel product = a;
  for (int factors = 1; factors < static_cast<int>(exponent); ++factors)
    product = a * product;
  return product;
}

TaylorModel smooth_function(Operation operation, double exponent, const TaylorModel& a) {
  const unsigned order = a.monomials().order;
  const Interval range = a.range();
  if (!std::isfinite(range.width()))
    return rough_function(operation, exponent, a);
  const double next = function_series(operation, exponent, range, order + 2).back().magnitude();
  if (!std::isfinite(next))
    return rough_function(operation, exponent, a);
  return a.compose(function_series(operation, exponent, a.constant_term(), order + 1), next);
}

TaylorModel piecewise_function(Operation operation, double exponent, const TaylorModel& a) {
  const Interval range = a.range();
  if (range.contains(0))
    return rough_function(operation, exponent, a);
  const Interval direction = sign(range);
  if (operation == Operation::sign)
    return {a.monomials(), direction};
  return operation == Operation::abs ? direction * a : direction * raised(direction * a, exponent);
}

TaylorModel result_of(const Program::Instruction& step, const TaylorModel& a, const TaylorModel& b) {
  switch (step.operation) {
  case Operation::add: return a + b;
  case Operation::subtract: return a - b;
  case Operation::multiply: return a * b;
  case Operation::divide: return raised(b, -1) * a;
  case Operation::negate: return Interval(-1) * a;
  case Operation::power: return raised(a, step.number);
  case Operation::abs:
  case Operation::sign:
  case Operation::signed_power: return piecewise_function(step.operation, step.number, a);
  default: return smooth_function(step.operation, step.number, a);
  }
}

} // namespace

TaylorModel FormulaModel::operator()(std::span<const TaylorModel> inputs, const TaylorModel* unknown) const {
  std::vector<TaylorModel> values;
  values.reserve(program_.instructions().size());
  for (const Program::Instruction& step : program_.instructions())
    if (step.operation == Operation::constant)
      values.emplace_back(inputs[0].monomials(), step.number);
    else if (step.operation != Operation::variable)
      values.push_back(result_of(step, values[step.left], values[step.right]));
    else if (step.variable == Variable::u)
      values.push_back(*unknown);
    else
      values.push_back(step.variable == Variable::t ? inputs.back() : inputs[static_cast<unsigned>(step.variable)]);
  return values[program_.results()[0]];
}

PerceptronModel::PerceptronModel(const pinn::Perceptron& perceptron)
    : offset_(perceptron.offset), factor_(perceptron.factor) {
  for (const auto& [weights, bias, activation] : perceptron.layers) {
    layers_.push_back({Eigen::MatrixXd(weights.cols() + 1, weights.rows()),
                       FormulaModel(activation ? pinn::activation_formula(*activation) : Variable::u)});
    layers_.back().weights << weights.transpose(), bias.transpose();
  }
}

TaylorModel PerceptronModel::operator()(std::span<const TaylorModel> inputs) const {
  std::vector<TaylorModel> values(inputs.begin(), inputs.end());
  for (const Layer& layer : layers_) {
    values.emplace_back(inputs[0].monomials(), 1.0);
    std::vector<TaylorModel> neurons;
    for (Index k = 0; k < layer.weights.cols(); ++k) {
      const TaylorModel sum = TaylorModel::combine(layer.weights.col(k), values);
      neurons.push_back(layer.activation(inputs, &sum));
    }
    values = std::move(neurons);
  }
  return offset_(inputs) + factor_(inputs) * values[0];
}

} // namespace wavecert::compare::energy
