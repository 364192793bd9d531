// Matrix products, reductions and normalisations.
#include "model_files/operators.h"

#include <wavecert/params/errors.h>

#include <boost/algorithm/string.hpp>

#include <algorithm>

namespace wavecert::pinn::model_files {
namespace {

/// Labels for `count` leading axes that broadcast: they are matched from the right.
Labels leading_labels(Index count) {
  Labels labels = first_labels(std::max<Index>(count, 0));
  for (Index& label : labels)
    label -= count;
  return labels;
}

Tensor matmul_operator(const Call& call) {
  const Tensor &a = call.input(0), &b = call.input(1);
  Labels of_a = leading_labels(a.rank() - 2), of_b = leading_labels(b.rank() - 2);
  Labels result = of_a.size() > of_b.size() ? of_a : of_b;
  constexpr Index row = 0, inner = 1, column = 2;
  if (a.rank() > 1) {
    of_a.push_back(row);
    result.push_back(row);
  }
  of_a.push_back(inner);
  of_b.push_back(inner);
  if (b.rank() > 1) {
    of_b.push_back(column);
    result.push_back(column);
  }
  return call.algebra.contract(a, of_a, b, of_b, result);
}

Tensor gemm_operator(const Call& call) {
  const auto scaled = [&](const Tensor& tensor, const std::string& name) {
    const double factor = call.number(name, 1);
    return factor == 1 ? tensor : call.algebra.multiply(tensor, scalar_tensor(factor));
  };
  Labels of_a = leading_labels(call.input(0).rank() - 1), result = of_a; // the newest opsets allow any rank
  of_a.insert(call.integer("transA", 0) == 0 ? of_a.end() : of_a.begin(), 1);
  result.push_back(2);
  if (call.integer("transA", 0) != 0 && call.input(0).rank() != 2)
    throw InputError("transA is supported for a matrix only");
  const Labels of_b = call.integer("transB", 0) == 0 ? Labels{1, 2} : Labels{2, 1};
  const Tensor product = scaled(call.algebra.contract(call.input(0), of_a, call.input(1), of_b, result), "alpha");
  return call.optional_input(2) != nullptr ? call.algebra.add(product, scaled(call.input(2), "beta")) : product;
}

Tensor einsum_operator(const Call& call) {
  std::string equation = boost::replace_all_copy(boost::erase_all_copy(call.text("equation"), " "), "...", ".");
  const bool has_result = boost::contains(equation, "->");
  boost::replace_first(equation, "->", ",");
  std::vector<std::string> terms;
  boost::split(terms, equation, [](char letter) { return letter == ','; });
  if (!has_result || terms.size() != 3 || call.inputs.size() != 2 || std::ssize(equation) > 4 * max_rank)
    throw InputError("only an equation with two operands and an explicit result is supported");
  std::array<Labels, 3> labels;
  Index most_leading = 0;
  for (Index k = 0; k < 3; ++k)
    for (const unsigned char letter : terms[k]) {
      if (letter != '.') {
        labels[k].push_back(letter);
        continue;
      }
      const Index count = k < 2 ? call.input(k).rank() + 1 - std::ssize(terms[k]) : most_leading;
      most_leading = std::max(most_leading, count);
      std::ranges::copy(leading_labels(count), std::back_inserter(labels[k]));
    }
  return call.algebra.contract(call.input(0), labels[0], call.input(1), labels[1], labels[2]);
}

/// Reduces one axis to length 1.
using Reduction = std::function<Tensor(const Algebra&, const Tensor&, Index axis)>;

Tensor sum_along(const Algebra& algebra, const Tensor& tensor, Index axis) {
  return algebra.sum(tensor, axis);
}

Tensor mean_along(const Algebra& algebra, const Tensor& tensor, Index axis) {
  return algebra.divide(algebra.sum(tensor, axis), scalar_tensor(static_cast<double>(tensor.length(axis))));
}

/// Combines the two halves of the axis until one slice is left.
Reduction pairwise(Tensor (Algebra::*binary)(const Tensor&, const Tensor&) const) {
  return [binary](const Algebra& algebra, Tensor tensor, Index axis) {
    if (tensor.length(axis) == 0)
      throw InputError("it reduces an empty axis");
    for (Index length = tensor.length(axis); length > 1; length = tensor.length(axis)) {
      const Labels all = first_labels(length);
      const auto middle = all.begin() + length / 2, rest = middle + length / 2;
      const Tensor pairs =
          (algebra.*binary)(take(tensor, axis, {all.begin(), middle}), take(tensor, axis, {middle, rest}));
      const Tensor odd = take(tensor, axis, {rest, all.end()});
      tensor = concatenate({&pairs, &odd}, axis, algebra.batch_size());
    }
    return tensor;
  };
}

Tensor reduce(const Call& call, Tensor tensor, const Reduction& reduction) {
  std::vector<Index> axes = call.integers("axes", 1);
  if (axes.empty() && call.integer("noop_with_empty_axes", 0) == 0)
    axes = first_labels(tensor.rank());
  for (Index& axis : axes)
    axis = tensor.axis(axis);
  for (Index axis = tensor.rank() - 1; axis >= 0; --axis)
    if (std::ranges::count(axes, axis) > 0) {
      tensor = reduction(call.algebra, tensor, axis);
      if (call.integer("keepdims", 1) == 0)
        tensor.shape.erase(tensor.shape.begin() + axis);
    }
  return tensor;
}

Operator reducing(Reduction reduction) {
  return single(
      [reduction = std::move(reduction)](const Call& call) { return reduce(call, call.input(0), reduction); });
}

Tensor sum_of_squares(const Call& call) {
  return reduce(call, call.algebra.multiply(call.input(0), call.input(0)), sum_along);
}

Tensor square_root(const Algebra& algebra, const Tensor& tensor) {
  return algebra.apply({apply(Operation::sqrt, Variable::u), Variable::u}, tensor);
}

Tensor softmax_operator(const Call& call) {
  const Algebra& algebra = call.algebra;
  const Tensor& logits = call.input(0);
  const Index axis = logits.axis(call.integer("axis", call.opset < 13 ? 1 : -1));
  if (call.opset < 13 && axis != logits.rank() - 1)
    throw InputError("before opset 13, only the last axis is supported");
  // log Σ exp, by log(exp a + exp b) = a + softplus(b − a): this neither overflows nor has the kink of a maximum.
  Tensor total = take(logits, axis, {0});
  for (Index index = 1; index < logits.length(axis); ++index)
    total = algebra.add(total, algebra.apply(activation_function(Activation::softplus),
                                             algebra.subtract(take(logits, axis, {index}), total)));
  return algebra.apply({apply(Operation::exp, Variable::u)}, algebra.subtract(logits, total));
}

/// scale · centred / sqrt(variance + epsilon) + shift.
Tensor normalise(const Call& call, const Tensor& centred, const Tensor& variance, const Tensor& scale,
                 const Tensor& shift) {
  const Algebra& algebra = call.algebra;
  const Tensor spread = square_root(algebra, algebra.add(variance, scalar_tensor(call.number("epsilon", 1e-5F))));
  return algebra.add(algebra.multiply(algebra.divide(centred, spread), scale), shift);
}

Tensor layer_normalization_operator(const Call& call) {
  const auto mean = [&](Tensor tensor) {
    for (Index axis = tensor.axis(call.integer("axis", -1)); axis < tensor.rank(); ++axis)
      tensor = mean_along(call.algebra, tensor, axis);
    return tensor;
  };
  const Tensor centred = call.algebra.subtract(call.input(0), mean(call.input(0)));
  return normalise(call, centred, mean(call.algebra.multiply(centred, centred)), call.input(1),
                   call.optional_input(2) != nullptr ? call.input(2) : scalar_tensor(0));
}

Tensor batch_normalization_operator(const Call& call) {
  if (call.integer("training_mode", 0) != 0 || call.output_count > 1)
    refuse_mixing_points();
  const auto by_channel = [&](Index index) {
    return arrange(call.input(index), {1}, first_labels(call.input(0).rank()));
  };
  return normalise(call, call.algebra.subtract(call.input(0), by_channel(3)), by_channel(4), by_channel(1),
                   by_channel(2));
}

std::vector<Tensor> dropout_operator(const Call& call) {
  if (call.optional_input(2) != nullptr && call.input(2).only_number() != 0)
    throw InputError("it is random in training mode; call eval() on the model before exporting it");
  return {call.input(0), broadcast({{}, {{1}}, NumberType::boolean}, call.input(0).shape)};
}

} // namespace

void add_layer_operators(Operators& operators) {
  operators["MatMul"] = single(matmul_operator);
  operators["Gemm"] = single(gemm_operator);
  operators["Einsum"] = single(einsum_operator);
  operators["ReduceSum"] = reducing(sum_along);
  operators["ReduceMean"] = reducing(mean_along);
  operators["ReduceProd"] = reducing(pairwise(&Algebra::multiply));
  operators["ReduceMax"] = reducing(pairwise(&Algebra::maximum));
  operators["ReduceMin"] = reducing(pairwise(&Algebra::minimum));
  operators["ReduceSumSquare"] = single(sum_of_squares);
  operators["ReduceL2"] = single([](const Call& call) { return square_root(call.algebra, sum_of_squares(call)); });
  operators["Softmax"] = single(softmax_operator);
  operators["LayerNormalization"] = single(layer_normalization_operator);
  operators["BatchNormalization"] = single(batch_normalization_operator);
  operators["Dropout"] = dropout_operator;
}

} // namespace wavecert::pinn::model_files
