#include "architecture.h"
#include "model_files/onnx_parts.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>
#include <wavecert/pinn/model_files.h>

#include <fmt/core.h>

#include <numbers>

namespace wavecert::pinn {
namespace model_files {
namespace {

constexpr Index written_opset = 17;
constexpr auto own_domain = "wavecert";

/// The arctangent: halves the angle three times, which leaves a tangent under 0.2, then sums the series.
Formula atan_by_series(Formula a) {
  for (int halving = 0; halving < 3; ++halving)
    a = a / (1.0 + apply(Operation::sqrt, 1.0 + a * a));
  const Formula square = a * a;
  Formula sum = 0.0;
  for (int k = 11; k >= 0; --k)
    sum = 1.0 / (2 * k + 1) - square * sum;
  return 8.0 * a * sum;
}

/// erf a = 2/√π exp(−a²) Σ 2ᵏ a²ᵏ⁺¹ / (2k+1)!!, whose terms all have one sign. Beyond 6, erf is 1 to rounding.
Formula erf_by_series(const Formula& argument) {
  const Formula excess = apply(Operation::abs, argument) - 6.0;
  const Formula a = argument - apply(Operation::sign, argument) * (0.5 * (excess + apply(Operation::abs, excess)));
  const Formula square = a * a;
  Formula sum = 1.0;
  for (int k = 100; k > 0; --k)
    sum = 1.0 + sum * square * (2.0 / (2 * k + 1));
  return 2 * std::numbers::inv_sqrtpi * apply(Operation::exp, -square) * a * sum;
}

/// ONNX Runtime has no double-precision kernel for these operators (for Cos, only its newer versions do). A file
/// therefore defines those that it uses as functions of its own, from operators that have one.
const std::map<std::string, Formula>& definitions() {
  static const std::map<std::string, Formula> table = [] {
    const Formula u = Variable::u, size = apply(Operation::abs, u);
    const Formula cosine = apply(Operation::sin, u + std::numbers::pi / 2);
    const Formula cosh = 0.5 * (apply(Operation::exp, u) + apply(Operation::exp, -u));
    const Formula asin = 2.0 * atan_by_series(u / (1.0 + apply(Operation::sqrt, (1.0 - u) * (1.0 + u))));
    return std::map<std::string, Formula>{
        {"Cos", cosine},
        {"Tan", apply(Operation::sin, u) / cosine},
        {"Cosh", cosh},
        {"Sinh", apply(Operation::tanh, u) * cosh},
        {"Asinh", apply(Operation::sign, u) * apply(Operation::log, size + apply(Operation::sqrt, 1.0 + u * u))},
        {"Atan", atan_by_series(u)},
        {"Asin", asin},
        {"Acos", std::numbers::pi / 2 - asin},
        {"Erf", erf_by_series(u)},
        {"Softplus", 0.5 * (u + size) + apply(Operation::log, 1.0 + apply(Operation::exp, -size))}};
  }();
  return table;
}

template <class Proto>
void import_opset(Proto& proto, const std::string& domain, Index version) {
  onnx::OperatorSetIdProto& opset = *proto.add_opset_import();
  opset.set_domain(domain);
  opset.set_version(version);
}

void store(onnx::TensorProto& tensor, const Shape& shape, const double* numbers) {
  tensor.set_data_type(onnx::TensorProto::DOUBLE);
  tensor.mutable_dims()->Add(shape.begin(), shape.end());
  tensor.set_raw_data(numbers, entry_count(shape) * sizeof(double));
}

/// Appends nodes to a graph or a function. The methods return the name of the value that they make.
class NodeWriter {
public:
  explicit NodeWriter(google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes) : nodes_(nodes) {}

  std::map<Variable, std::string> variables;
  std::set<std::string> used_definitions;

  std::string node(const std::string& name, const std::vector<std::string>& inputs) {
    onnx::NodeProto& added = *nodes_.Add();
    added.set_op_type(name);
    if (definitions().contains(name)) {
      added.set_domain(own_domain);
      used_definitions.insert(name);
    }
    for (const std::string& input : inputs)
      added.add_input(input);
    added.add_output(fmt::format("v{}", nodes_.size()));
    return added.output(0);
  }

  onnx::NodeProto& last() { return *nodes_.rbegin(); }

  onnx::AttributeProto& attribute(const std::string& name, onnx::AttributeProto::AttributeType type) {
    onnx::AttributeProto& added = *last().add_attribute();
    added.set_name(name);
    added.set_type(type);
    return added;
  }

  std::string constant(double number) {
    std::string name = node("Constant", {});
    store(*attribute("value", onnx::AttributeProto::TENSOR).mutable_t(), {}, &number);
    return name;
  }

  std::string formula(const Formula& formula) {
    const Program program({formula});
    std::vector<std::string> names;
    for (const Program::Instruction& step : program.instructions())
      names.push_back(instruction(step, names));
    return names[program.results().front()];
  }

  std::string activation(Activation activation, const std::string& sums) {
    switch (activation) {
    case Activation::tanh: return node("Tanh", {sums});
    case Activation::sin: return node("Sin", {sums});
    case Activation::softplus: return node("Softplus", {sums});
    case Activation::sigmoid: return node("Sigmoid", {sums});
    case Activation::silu: // older runtimes would fuse x · Sigmoid(x) into a kernel that they lack for doubles
    case Activation::gelu: break;
    }
    variables[Variable::u] = sums;
    return formula(activation_formula(activation));
  }

private:
  std::string instruction(const Program::Instruction& step, const std::vector<std::string>& names) {
    switch (step.operation) {
    case Operation::constant: return constant(step.number);
    case Operation::variable:
      if (!variables.contains(step.variable))
        throw InputError("the network's offset or factor uses a variable that is not one of its inputs");
      return variables[step.variable];
    case Operation::add:
    case Operation::subtract:
    case Operation::multiply:
    case Operation::divide: return node(operator_names().at(step.operation), {names[step.left], names[step.right]});
    case Operation::power: return node("Pow", {names[step.left], constant(step.number)});
    case Operation::signed_power:
      return node("Mul", {node("Sign", {names[step.left]}),
                          node("Pow", {node("Abs", {names[step.left]}), constant(step.number)})});
    default: return node(operator_names().at(step.operation), {names[step.left]});
    }
  }

  google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes_;
};

onnx::FunctionProto define(const std::string& name) {
  onnx::FunctionProto function;
  function.set_domain(own_domain);
  function.set_name(name);
  import_opset(function, "", written_opset);
  function.add_input("x");
  NodeWriter writer(*function.mutable_node());
  writer.variables[Variable::u] = "x";
  function.add_output(writer.formula(definitions().at(name)));
  return function;
}

void declare(onnx::ValueInfoProto& value, const std::string& name, Index width) {
  value.set_name(name);
  auto& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::DOUBLE);
  type.mutable_shape()->add_dim()->set_dim_param("n");
  type.mutable_shape()->add_dim()->set_dim_value(width);
}

std::string write_layers(const std::vector<Perceptron::Layer>& layers, onnx::GraphProto& graph, NodeWriter& writer) {
  std::string values = "points";
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Matrix weights = layers[k].weights;
    onnx::TensorProto &matrix = *graph.add_initializer(), &bias = *graph.add_initializer();
    matrix.set_name(fmt::format("layers.{}.weight", k));
    store(matrix, {weights.rows(), weights.cols()}, weights.data());
    bias.set_name(fmt::format("layers.{}.bias", k));
    store(bias, {layers[k].bias.size()}, layers[k].bias.data());
    values = writer.node("Gemm", {values, matrix.name(), bias.name()});
    writer.attribute("transB", onnx::AttributeProto::INT).set_i(1);
    if (const auto activation = layers[k].activation)
      values = writer.activation(*activation, values);
  }
  return values;
}

void write_constraints(const Perceptron& perceptron, std::string values, NodeWriter& writer) {
  const auto dimension = static_cast<unsigned>(perceptron.layers.front().weights.cols() - 1);
  writer.variables.clear();
  writer.node("Split", {"points"});
  writer.attribute("axis", onnx::AttributeProto::INT).set_i(1);
  writer.last().clear_output();
  for (unsigned column = 0; column <= dimension; ++column)
    writer.last().add_output(writer.variables[column_variable(column, dimension)] = fmt::format("column{}", column));
  values = writer.node("Mul", {writer.formula(perceptron.factor), values});
  writer.node("Add", {writer.formula(perceptron.offset), values});
}

onnx::ModelProto to_onnx(const Perceptron& perceptron) {
  onnx::ModelProto model;
  model.set_ir_version(8);
  model.set_producer_name("wavecert");
  model.set_model_version(onnx_format_version);
  import_opset(model, "", written_opset);
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("network");
  graph.set_doc_string("The columns of the input are the space coordinates, then the time.");
  declare(*graph.add_input(), "points", perceptron.layers.front().weights.cols());
  declare(*graph.add_output(), "u", 1);

  NodeWriter writer(*graph.mutable_node());
  const std::string network = write_layers(perceptron.layers, graph, writer);
  if (!perceptron.offset.is_zero() || perceptron.factor.constant() != 1.0)
    write_constraints(perceptron, network, writer);
  writer.last().set_output(0, "u");

  if (!writer.used_definitions.empty())
    import_opset(model, own_domain, 1);
  for (const std::string& name : writer.used_definitions)
    *model.add_functions() = define(name);
  return model;
}

} // namespace

std::optional<std::string> stands_for(const onnx::FunctionProto& function) {
  // The name alone would let a file be verified as one function and run as another.
  if (definitions().contains(function.name()) &&
      function.SerializeAsString() == define(function.name()).SerializeAsString())
    return function.name();
  return std::nullopt;
}

} // namespace model_files

void save_onnx(const Perceptron& perceptron, const std::filesystem::path& file) {
  const Architecture checked(perceptron.layers);
  write_file(file, model_files::to_onnx(perceptron).SerializeAsString());
}

} // namespace wavecert::pinn
