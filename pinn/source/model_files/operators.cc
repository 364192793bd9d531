#include "model_files/operators.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <algorithm>

namespace wavecert::pinn::model_files {
namespace {

bool has_label(const Labels& labels, Index label) {
  return std::ranges::find(labels, label) != labels.end();
}

Labels joined(Labels first, const Labels& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_weight(const Tensor& tensor) {
  return is_constant(tensor.entries) && !has_label(tensor.shape, batch);
}

Function power_function(double exponent) {
  const Formula u = Variable::u;
  const bool is_polynomial = exponent >= 0 && exponent == std::floor(exponent);
  return {pow(u, exponent), is_polynomial ? Formula(1.0) : u};
}

} // namespace

Tensor Algebra::apply(const Function& function, const Tensor& a) const {
  return {a.shape, graph_.apply(function, a.entries), a.type};
}

Tensor Algebra::add(const Tensor& a, const Tensor& b) const {
  const Shape shape = common_shape(a.shape, b.shape, batch_size_);
  return {shape, graph_.add(broadcast(a, shape).entries, broadcast(b, shape).entries), a.type};
}

Tensor Algebra::multiply(const Tensor& a, const Tensor& b) const {
  const Shape shape = common_shape(a.shape, b.shape, batch_size_);
  return {shape, graph_.multiply(broadcast(a, shape).entries, broadcast(b, shape).entries), a.type};
}

Tensor Algebra::subtract(const Tensor& a, const Tensor& b) const {
  return add(a, multiply(b, scalar_tensor(-1)));
}

Tensor Algebra::divide(const Tensor& a, const Tensor& b) const {
  const Formula u = Variable::u;
  Tensor quotient = multiply(a, apply({1.0 / u, u}, b));
  if (is_constant(quotient.entries)) { // a reciprocal would spoil the arithmetic on sizes
    const Scalars above = broadcast(a, quotient.shape).entries, below = broadcast(b, quotient.shape).entries;
    for (std::size_t i = 0; i < above.size(); ++i) {
      const double exact = above[i].number / below[i].number;
      quotient.entries[i].number = is_floating(a.type) ? exact : std::trunc(exact);
    }
  } else if (!is_floating(a.type)) {
    throw InputError("it divides whole numbers that depend on the point");
  }
  return quotient;
}

Tensor Algebra::power(const Tensor& base, const Tensor& exponent) const {
  const Formula u = Variable::u;
  if (!is_constant(exponent.entries))
    return apply({wavecert::apply(Operation::exp, u)},
                 multiply(apply({wavecert::apply(Operation::log, u), u}, base), exponent));
  Tensor result = broadcast(base, common_shape(base.shape, exponent.shape, batch_size_));
  const Scalars exponents = broadcast(exponent, result.shape).entries;
  for (Index begin = 0, end = 0; begin < std::ssize(exponents); begin = end) {
    while (end < std::ssize(exponents) && exponents[end] == exponents[begin])
      ++end;
    const auto run = result.entries.begin() + begin;
    std::ranges::copy(graph_.apply(power_function(exponents[begin].number), {run, run + (end - begin)}), run);
  }
  return result;
}

Tensor Algebra::greater(const Tensor& a, const Tensor& b) const {
  const Formula u = Variable::u, sign = wavecert::apply(Operation::sign, u);
  Tensor truth = apply({0.5 * sign * (sign + 1.0), u}, subtract(a, b));
  truth.type = NumberType::boolean;
  return truth;
}

Tensor Algebra::select(const Tensor& condition, const Tensor& a, const Tensor& b) const {
  if (condition.type != NumberType::boolean)
    throw InputError("its condition is not boolean");
  const Shape shape = common_shape(common_shape(a.shape, b.shape, batch_size_), condition.shape, batch_size_);
  return {shape,
          graph_.select(broadcast(condition, shape).entries, broadcast(a, shape).entries, broadcast(b, shape).entries),
          a.type};
}

Scalars Algebra::transform_rows(const Matrix& matrix, const Scalars& entries, Index rows) const {
  Scalars results;
  for (Index row = 0; row < rows; ++row) {
    const auto begin = entries.begin() + row * matrix.cols();
    std::ranges::copy(graph_.linear(matrix, {begin, begin + matrix.cols()}), std::back_inserter(results));
  }
  return results;
}

Tensor Algebra::sum(const Tensor& a, Index axis) const {
  Tensor sums{a.shape, {}, a.type};
  sums.shape[axis] = 1;
  Labels axis_last = first_labels(a.rank());
  std::rotate(axis_last.begin() + axis, axis_last.begin() + axis + 1, axis_last.end());
  sums.entries = transform_rows(Matrix::Ones(1, a.length(axis)), arrange(a, first_labels(a.rank()), axis_last).entries,
                                entry_count(sums.shape));
  return sums;
}

Tensor Algebra::contract(const Tensor& a, const Labels& of_a, const Tensor& b, const Labels& of_b,
                         const Labels& result) const {
  if (is_weight(a) && !is_weight(b))
    return contract(b, of_b, a, of_a, result);
  Labels kept_a, kept_b, summed;
  bool is_matrix_product = is_weight(b);
  for (const Index label : result) {
    (has_label(of_a, label) ? kept_a : kept_b).push_back(label);
    is_matrix_product = is_matrix_product && has_label(of_a, label) != has_label(of_b, label);
  }
  for (const Index label : joined(of_a, of_b))
    if (!has_label(result, label) && !has_label(summed, label)) {
      summed.push_back(label);
      is_matrix_product = is_matrix_product && has_label(of_a, label) && has_label(of_b, label);
    }
  const Index summed_count = std::ssize(summed);

  if (!is_matrix_product) {
    const Labels all = joined(result, summed);
    Tensor product = multiply(arrange(a, of_a, all), arrange(b, of_b, all));
    for (Index k = 0; k < summed_count; ++k) {
      product = sum(product, product.rank() - 1);
      product.shape.pop_back();
    }
    return product;
  }

  const Tensor rows = arrange(a, of_a, joined(kept_a, summed)), weights = arrange(b, of_b, joined(kept_b, summed));
  const Shape inner(rows.shape.end() - summed_count, rows.shape.end());
  if (has_label(inner, batch))
    refuse_mixing_points();
  if (const Shape expected(weights.shape.end() - summed_count, weights.shape.end()); inner != expected)
    throw InputError(
        fmt::format("its weights take {} inputs, but it is given {}", entry_count(expected), entry_count(inner)));
  const Shape outer(rows.shape.begin(), rows.shape.end() - summed_count);
  const Shape outputs(weights.shape.begin(), weights.shape.end() - summed_count);
  Tensor product{joined(outer, outputs), {}, a.type};
  if (entry_count(product.shape) > 0) {
    const Matrix matrix = Matrix::Map(weights.numbers().data(), entry_count(outputs), entry_count(inner));
    product.entries = transform_rows(matrix, rows.entries, entry_count(outer));
  }
  return arrange(product, joined(kept_a, kept_b), result);
}

const Tensor& Call::input(Index index) const {
  if (optional_input(index) == nullptr)
    throw InputError(fmt::format("its input {} is missing", index + 1));
  return *inputs[index];
}

const std::vector<const Tensor*>& Call::all_inputs() const {
  for (Index index = 0; index == 0 || index < std::ssize(inputs); ++index)
    input(index);
  return inputs;
}

const Tensor* Call::setting(const std::string& name, Index index) const {
  if (const auto found = attributes.find(name); found != attributes.end())
    return &found->second;
  return index < 0 ? nullptr : optional_input(index);
}

std::vector<Index> Call::integers(const std::string& name, Index index) const {
  const Tensor* tensor = setting(name, index);
  return tensor == nullptr ? std::vector<Index>{} : tensor->integers();
}

double Call::number(const std::string& name, double otherwise) const {
  const Tensor* tensor = setting(name);
  return tensor == nullptr ? otherwise : tensor->only_number();
}

Index Call::integer(const std::string& name, Index otherwise) const {
  const std::vector<Index> values = integers(name);
  return values.empty() ? otherwise : values.front();
}

Operator single(std::function<Tensor(const Call&)> function) {
  return [function = std::move(function)](const Call& call) {
    std::vector<Tensor> results;
    results.push_back(function(call));
    return results;
  };
}

} // namespace wavecert::pinn::model_files
