#pragma once

#include "model_files/tensor.h"

#include <functional>

namespace wavecert::pinn::model_files {

/// Stands for the size of a dynamic batch in the arithmetic on shapes: a prime that no real axis reaches.
constexpr Index dynamic_batch_size = 1'000'000'007;

/// Arithmetic on tensors, with broadcasting, that adds its steps to a graph.
class Algebra {
public:
  Algebra(Graph& graph, Index batch_size) : graph_(graph), batch_size_(batch_size) {}

  Index batch_size() const { return batch_size_; }

  Tensor apply(const Function& function, const Tensor& a) const;
  Tensor add(const Tensor& a, const Tensor& b) const;
  Tensor subtract(const Tensor& a, const Tensor& b) const;
  Tensor multiply(const Tensor& a, const Tensor& b) const;
  Tensor divide(const Tensor& a, const Tensor& b) const;
  Tensor power(const Tensor& base, const Tensor& exponent) const;
  /// 1 where a > b, otherwise 0.
  Tensor greater(const Tensor& a, const Tensor& b) const;
  Tensor select(const Tensor& condition, const Tensor& a, const Tensor& b) const;
  Tensor maximum(const Tensor& a, const Tensor& b) const { return select(greater(a, b), a, b); }
  Tensor minimum(const Tensor& a, const Tensor& b) const { return select(greater(a, b), b, a); }

  /// Sums over an axis, which stays with length 1.
  Tensor sum(const Tensor& a, Index axis) const;
  /// The product, summed over the labels that `result` lacks.
  Tensor contract(const Tensor& a, const Labels& of_a, const Tensor& b, const Labels& of_b, const Labels& result) const;

private:
  /// The matrix times each run of as many entries as it has columns.
  Scalars transform_rows(const Matrix& matrix, const Scalars& entries, Index rows) const;

  Graph& graph_;
  Index batch_size_;
};

/// One node of an ONNX graph, with its operands.
struct Call {
  const Algebra& algebra;
  Index opset = 0;
  Index output_count = 1;
  std::vector<const Tensor*> inputs = {}; ///< null where an optional one is left out
  std::map<std::string, Tensor> attributes = {};
  std::map<std::string, std::string> texts = {}; ///< the attributes that are strings

  const Tensor& input(Index index) const;
  const Tensor* optional_input(Index index) const { return index < std::ssize(inputs) ? inputs[index] : nullptr; }
  /// All inputs, of which there must be at least one.
  const std::vector<const Tensor*>& all_inputs() const;

  /// A setting, which is an attribute in older opsets and input `index` in newer ones. Null if it is not given.
  const Tensor* setting(const std::string& name, Index index = -1) const;
  std::vector<Index> integers(const std::string& name, Index index = -1) const;
  double number(const std::string& name, double otherwise) const;
  Index integer(const std::string& name, Index otherwise) const;
  std::string text(const std::string& name) const { return texts.contains(name) ? texts.at(name) : ""; }
};

using Operator = std::function<std::vector<Tensor>(const Call&)>;
using Operators = std::map<std::string, Operator>;

/// Wraps an operator that has one result.
Operator single(std::function<Tensor(const Call&)> function);

void add_elementwise_operators(Operators& operators);
void add_shape_operators(Operators& operators);
void add_layer_operators(Operators& operators);

Function activation_function(Activation activation);
/// The Operations that ONNX has an operator for, with its name.
const std::map<Operation, std::string>& operator_names();

/// The number type with this code in ONNX's TensorProto.DataType.
NumberType onnx_number_type(Index code);

} // namespace wavecert::pinn::model_files
