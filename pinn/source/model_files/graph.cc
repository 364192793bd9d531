#include "model_files/graph.h"

#include "model_files/numbers.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <algorithm>

namespace wavecert::pinn::model_files {
namespace {

Scalar finite_constant(double number) {
  if (!std::isfinite(number))
    throw InputError("its constants give NaN or infinity");
  return {number};
}

/// The values of a function's formula and of its regular part.
template <class Number>
std::array<std::vector<Number>, 2> run_function(const Function& function, const std::vector<Number>& arguments) {
  std::array<std::vector<Number>, 2> results{arguments, arguments};
  Program::Inputs<Number> inputs{};
  inputs[static_cast<unsigned>(Variable::u)] = arguments.data();
  const std::array outputs{results[0].data(), results[1].data()};
  Program({function.formula, function.regular}).run<Number>(inputs, outputs, std::ssize(arguments));
  return results;
}

} // namespace

bool is_constant(const Scalars& a) {
  return std::ranges::none_of(a, &Scalar::varies);
}

Graph::Graph(const std::vector<Interval>& ranges) {
  append({Kind::input}, ranges);
}

Scalars Graph::append(Step step, const std::vector<Interval>& ranges) {
  if (std::ssize(neurons_) + std::ssize(ranges) > max_neurons)
    throw InputError(
        fmt::format("the graph computes more than {} values for each point; that is the limit", max_neurons));
  step.first = std::ssize(neurons_);
  step.width = std::ssize(ranges);
  step.origin = origin_;
  Scalars made;
  Index kink = -1;
  const auto inherit = [&](Index operand) { kink = kink < 0 ? neurons_[operand].kink : kink; };
  if (step.kind == Kind::linear)
    std::ranges::for_each(step.operands.front(), inherit);
  for (Index i = 0; i < step.width; ++i) {
    if (step.kind != Kind::linear) {
      kink = -1;
      for (const std::vector<Index>& operand : step.operands)
        inherit(operand[i]);
    }
    made.push_back({0, std::ssize(neurons_)});
    neurons_.push_back({std::ssize(steps_), ranges[i], kink});
  }
  steps_.push_back(std::move(step));
  return made;
}

std::optional<std::string> Graph::kink(Index neuron) const {
  const Index step = neurons_[neuron].kink;
  return step < 0 ? std::nullopt : std::optional(steps_[step].origin);
}

std::vector<Index> Graph::neurons_of(const Scalars& a) {
  Scalars constants;
  std::ranges::remove_copy_if(a, std::back_inserter(constants), &Scalar::varies);
  if (!constants.empty()) // as 0 · x + constant
    constants = scale(Scalars(constants.size(), {0, 0}), Scalars(constants.size()), constants);
  std::vector<Index> neurons;
  neurons.reserve(a.size());
  auto next_constant = constants.begin();
  for (const Scalar& entry : a)
    neurons.push_back(entry.varies() ? entry.neuron : next_constant++->neuron);
  return neurons;
}

Scalars Graph::linear(const Matrix& weights, const Scalars& a) {
  weight_count_ += std::max(weights.size(), weights.rows());
  if (weight_count_ > max_weights)
    throw InputError(fmt::format("the graph multiplies by more than {} weights; that is the limit", max_weights));
  if (is_constant(a) || weights.size() == 0) {
    Scalars sums(weights.rows());
    for (Index i = 0; i < weights.rows(); ++i)
      for (Index j = 0; j < weights.cols(); ++j)
        sums[i] = finite_constant(sums[i].number + weights(i, j) * a[j].number);
    return sums;
  }
  std::vector<Interval> ranges(weights.rows());
  for (Index i = 0; i < weights.rows(); ++i)
    for (Index j = 0; j < weights.cols(); ++j)
      ranges[i] = ranges[i] + weights(i, j) * range(a[j]);
  return append({Kind::linear, {neurons_of(a)}, weights}, ranges);
}

Scalars Graph::scale(const Scalars& a, const Scalars& factors, const Scalars& shifts) {
  Step step{Kind::scale, {neurons_of(a)}, Matrix(a.size(), 2)};
  std::vector<Interval> ranges;
  for (Index i = 0; i < std::ssize(a); ++i) {
    step.weights.row(i) << factors[i].number, shifts[i].number;
    ranges.push_back(factors[i].number == 0 ? range(shifts[i]) : range(factors[i]) * range(a[i]) + range(shifts[i]));
  }
  return append(std::move(step), ranges);
}

Scalars Graph::apply(const Function& function, const Scalars& a) {
  Scalars made(a.size());
  if (is_constant(a)) {
    std::vector<double> arguments(a.size());
    std::ranges::transform(a, arguments.begin(), &Scalar::number);
    std::ranges::transform(run_function(function, arguments)[0], made.begin(), finite_constant);
    return made;
  }
  std::vector<Interval> arguments(a.size());
  std::ranges::transform(a, arguments.begin(), [&](const Scalar& entry) { return range(entry); });
  const auto [ranges, regular] = run_function(function, arguments);
  made = append({Kind::function, {neurons_of(a)}, {}, function}, ranges);
  for (std::size_t i = 0; i < a.size(); ++i)
    if (Neuron& neuron = neurons_[made[i].neuron]; neuron.kink < 0 && !(regular[i].lower > 0 || regular[i].upper < 0))
      neuron.kink = neuron.step;
  return made;
}

Scalars Graph::add(const Scalars& a, const Scalars& b) {
  if (is_constant(a) && is_constant(b)) {
    Scalars sums(a.size());
    std::ranges::transform(a, b, sums.begin(), [](Scalar x, Scalar y) { return finite_constant(x.number + y.number); });
    return sums;
  }
  if (is_constant(a))
    return add(b, a);
  if (is_constant(b))
    return scale(a, Scalars(a.size(), {1}), b);
  std::vector<Interval> ranges(a.size());
  std::ranges::transform(a, b, ranges.begin(), [&](Scalar x, Scalar y) { return range(x) + range(y); });
  return append({Kind::add, {neurons_of(a), neurons_of(b)}}, ranges);
}

Scalars Graph::multiply(const Scalars& a, const Scalars& b) {
  if (is_constant(a) && is_constant(b)) {
    Scalars products(a.size());
    std::ranges::transform(a, b, products.begin(),
                           [](Scalar x, Scalar y) { return finite_constant(x.number * y.number); });
    return products;
  }
  if (is_constant(a))
    return multiply(b, a);
  if (is_constant(b))
    return scale(a, b, Scalars(a.size()));
  std::vector<Interval> ranges(a.size());
  std::ranges::transform(a, b, ranges.begin(),
                         [&](Scalar x, Scalar y) { return x == y ? power(range(x), 2) : range(x) * range(y); });
  return append({Kind::multiply, {neurons_of(a), neurons_of(b)}}, ranges);
}

Scalars Graph::select(const Scalars& condition, const Scalars& a, const Scalars& b) {
  const auto is_decided = [&](const Scalar& truth) { return range(truth).lower > 0.5 || range(truth).upper < 0.5; };
  Scalars made(a.size());
  std::vector<Interval> ranges(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    made[i] = range(condition[i]).lower > 0.5 ? a[i] : b[i];
    ranges[i] = hull(range(a[i]), range(b[i]));
  }
  if (std::ranges::all_of(condition, is_decided))
    return made;
  made = append({Kind::select, {neurons_of(condition), neurons_of(a), neurons_of(b)}}, ranges);
  for (std::size_t i = 0; i < a.size(); ++i)
    if (!is_decided(condition[i]))
      neurons_[made[i].neuron].kink = neurons_[made[i].neuron].step; // says more than the comparison's name
  return made;
}

} // namespace wavecert::pinn::model_files
