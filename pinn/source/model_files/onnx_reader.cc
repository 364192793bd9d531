#include "model_files/onnx_parts.h"
#include "model_files/readers.h"

#include <wavecert/params/errors.h>

#include <fmt/ranges.h>

namespace wavecert::pinn::model_files {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

const Operators& all_operators() {
  static const Operators operators = [] {
    Operators table;
    add_elementwise_operators(table);
    add_shape_operators(table);
    add_layer_operators(table);
    return table;
  }();
  return operators;
}

bool is_standard(const std::string& domain) {
  return domain.empty() || domain == "ai.onnx";
}

/// The names that one graph or function sees.
struct Scope {
  std::map<std::string, std::shared_ptr<const Tensor>> tensors = {};
  std::map<std::string, const onnx::AttributeProto*> attributes = {}; ///< of the call, in a function

  const std::shared_ptr<const Tensor>& find(const std::string& name) const {
    const auto found = tensors.find(name);
    if (found == tensors.end() || !found->second)
      throw InputError(fmt::format("the value '{}' is used before anything computes it; the file is damaged", name));
    return found->second;
  }

  /// The attributes of a node, with references to those of the call resolved.
  std::map<std::string, const onnx::AttributeProto*> attributes_of(const onnx::NodeProto& node) const {
    std::map<std::string, const onnx::AttributeProto*> resolved;
    for (const onnx::AttributeProto& attribute : node.attribute())
      if (attribute.ref_attr_name().empty())
        resolved[attribute.name()] = &attribute;
      else if (attributes.contains(attribute.ref_attr_name()))
        resolved[attribute.name()] = attributes.at(attribute.ref_attr_name());
      else
        throw InputError(fmt::format("a function is called without its attribute '{}'", attribute.ref_attr_name()));
    return resolved;
  }
};

/// Runs the nodes of a model on tensors of neurons, which records what they compute in a Graph.
class Walk {
public:
  Walk(const onnx::ModelProto& model, const std::filesystem::path& folder, Graph& graph, Index batch_size)
      : reader_(folder), graph_(graph), algebra_(graph, batch_size) {
    for (const onnx::FunctionProto& function : model.functions())
      functions_[{function.domain(), function.name()}] = {&function, stands_for(function)};
    for (const onnx::OperatorSetIdProto& opset : model.opset_import())
      if (is_standard(opset.domain()))
        opset_ = opset.version();
    if (opset_ < 7)
      throw InputError(fmt::format("its opset is {}; export it with opset 7 or later", opset_));
  }

  void run(const onnx::GraphProto& graph, Scope& scope, int depth) {
    for (const onnx::TensorProto& stored : graph.initializer())
      scope.tensors[stored.name()] = keep(reader_.read(stored));
    run(graph.node(), scope, depth);
  }

private:
  struct Definition {
    const onnx::FunctionProto* function = nullptr;
    std::optional<std::string> standard_name;
  };

  void count_numbers(const Tensor& tensor) {
    number_count_ += std::ssize(tensor.entries);
    if (number_count_ > max_numbers)
      throw InputError(fmt::format("the graph's tensors hold more than {} numbers; that is the limit", max_numbers));
  }

  std::shared_ptr<const Tensor> keep(Tensor tensor) {
    count_numbers(tensor);
    return std::make_shared<const Tensor>(std::move(tensor));
  }

  void run(const Nodes& nodes, Scope& scope, int depth) {
    constexpr int most_depth = 32;
    if (depth > most_depth)
      throw InputError(
          fmt::format("functions and branches are nested more than {} deep; that is the limit", most_depth));
    for (const onnx::NodeProto& node : nodes) {
      if (++node_count_ > max_nodes)
        throw InputError(fmt::format("the graph has more than {} nodes; that is the limit", max_nodes));
      const auto defined = functions_.find({node.domain(), node.op_type()});
      if (defined != functions_.end() && defined->second.standard_name)
        run_operator(*defined->second.standard_name, node, scope);
      else if (defined != functions_.end())
        run_function(*defined->second.function, node, scope, depth);
      else if (node.op_type() == "If" && is_standard(node.domain()))
        run_branch(node, scope, depth);
      else
        run_operator(is_standard(node.domain()) ? node.op_type() : node.domain() + "." + node.op_type(), node, scope);
    }
  }

  void run_function(const onnx::FunctionProto& function, const onnx::NodeProto& node, Scope& scope, int depth) {
    Scope inner{{}, scope.attributes_of(node)};
    for (int k = 0; k < function.input_size(); ++k)
      inner.tensors[function.input(k)] =
          k < node.input_size() && !node.input(k).empty() ? scope.find(node.input(k)) : nullptr;
    run(function.node(), inner, depth + 1);
    for (int k = 0; k < std::min(node.output_size(), function.output_size()); ++k)
      scope.tensors[node.output(k)] = inner.find(function.output(k));
  }

  /// Exporters write branches on shapes, such as for squeeze(). Names are unique in a model, so the scope is shared.
  void run_branch(const onnx::NodeProto& node, Scope& scope, int depth) {
    if (node.input_size() != 1 || !is_constant(scope.find(node.input(0))->entries))
      throw InputError("the operator If is supported only with a condition that does not depend on the point");
    const auto attributes = scope.attributes_of(node);
    const auto branch = attributes.find(scope.find(node.input(0))->only_number() != 0 ? "then_branch" : "else_branch");
    if (branch == attributes.end())
      throw InputError("an If lacks a branch; the file is damaged");
    const onnx::GraphProto& graph = branch->second->g();
    run(graph, scope, depth + 1);
    for (int k = 0; k < std::min(node.output_size(), graph.output_size()); ++k)
      scope.tensors[node.output(k)] = scope.find(graph.output(k).name());
  }

  void read_attribute(const std::string& name, const onnx::AttributeProto& attribute, Call& call) {
    Tensor tensor;
    switch (attribute.type()) {
    case onnx::AttributeProto::STRING: call.texts[name] = attribute.s(); return;
    case onnx::AttributeProto::TENSOR: tensor = reader_.read(attribute.t()); break;
    case onnx::AttributeProto::INTS: tensor = integer_tensor({attribute.ints().begin(), attribute.ints().end()}); break;
    case onnx::AttributeProto::INT: tensor = {{}, {{static_cast<double>(attribute.i())}}, NumberType::int64}; break;
    case onnx::AttributeProto::FLOAT: tensor = {{}, {{finite_weight(attribute.f())}}, NumberType::float32}; break;
    case onnx::AttributeProto::FLOATS:
      tensor = {{attribute.floats_size()}, {}, NumberType::float32};
      for (const float number : attribute.floats())
        tensor.entries.push_back({finite_weight(number)});
      break;
    default: throw InputError(fmt::format("its attribute '{}' has a type that is not supported", name));
    }
    count_numbers(tensor);
    call.attributes[name] = std::move(tensor);
  }

  void run_operator(const std::string& name, const onnx::NodeProto& node, Scope& scope) {
    const auto found = all_operators().find(name);
    if (found == all_operators().end())
      throw InputError(fmt::format("the operator {} (node '{}') is not supported; docs/models.md lists those that are",
                                   name, node.name()));
    try {
      if (node.output_size() == 0)
        throw InputError("it has no output");
      Call call{algebra_, opset_, node.output_size()};
      for (const std::string& input : node.input()) {
        const bool is_left_out = input.empty() || (scope.tensors.contains(input) && !scope.tensors[input]);
        call.inputs.push_back(is_left_out ? nullptr : scope.find(input).get());
      }
      for (const auto& [attribute_name, attribute] : scope.attributes_of(node))
        read_attribute(attribute_name, *attribute, call);
      graph_.set_origin(name);
      std::vector<Tensor> results = found->second(call);
      for (int k = 0; k < node.output_size() && k < std::ssize(results); ++k)
        scope.tensors[node.output(k)] = keep(std::move(results[k]));
    } catch (const InputError& error) {
      throw InputError(fmt::format("the operator {} (node '{}'): {}", name, node.name(), error.what()));
    }
  }

  TensorReader reader_;
  Graph& graph_;
  Algebra algebra_;
  std::map<std::pair<std::string, std::string>, Definition> functions_;
  Index opset_ = 0, node_count_ = 0, number_count_ = 0;
};

struct ModelInputs {
  std::vector<std::string> names;
  std::vector<Tensor> tensors;
  Index batch_size = 0;
};

/// The inputs with their shapes, and with entries yet to be filled in. The first axis of each runs over the points,
/// unless the model takes a single point as a vector or as scalars.
ModelInputs find_inputs(const onnx::GraphProto& graph, unsigned dimension) {
  std::set<std::string> weights;
  for (const onnx::TensorProto& stored : graph.initializer())
    weights.insert(stored.name());
  std::vector<const onnx::ValueInfoProto*> declared;
  for (const onnx::ValueInfoProto& input : graph.input())
    if (!weights.contains(input.name()))
      declared.push_back(&input);

  ModelInputs inputs;
  const Index usual_width = declared.size() == 1 ? dimension + 1 : 1;
  for (const onnx::ValueInfoProto* input : declared) {
    const auto& type = input->type().tensor_type();
    Tensor tensor{{}, {}, onnx_number_type(type.elem_type())};
    if (!is_floating(tensor.type))
      throw InputError(fmt::format("the input '{}' does not take real numbers", input->name()));
    for (const auto& axis : type.shape().dim())
      tensor.shape.push_back(axis.dim_value() > 0   ? axis.dim_value()
                             : tensor.shape.empty() ? dynamic_batch_size
                                                    : usual_width);
    if (!type.has_shape())
      tensor.shape = {dynamic_batch_size, usual_width};
    const bool is_one_point =
        tensor.rank() == 0 || (tensor.rank() == 1 && tensor.shape[0] <= max_dimension + 1 && declared.size() == 1);
    const Index batch_size = is_one_point ? 1 : tensor.shape[0];
    if (inputs.batch_size != 0 && batch_size != inputs.batch_size)
      throw InputError("its inputs differ in the number of points; give them all the same first axis");
    inputs.batch_size = batch_size;
    if (batch_size > 1)
      tensor.shape[0] = batch;
    inputs.names.push_back(input->name());
    inputs.tensors.push_back(tensor);
  }
  return inputs;
}

InputOrder order_from_names(const std::vector<std::string>& names, unsigned dimension) {
  InputOrder usual = first_labels(dimension + 1), named;
  for (const std::string& name : names)
    named.push_back(coordinate_column(name, dimension).value_or(-1));
  if (std::ranges::is_permutation(named, usual))
    return named;
  if (names.size() > 1 && named.front() == dimension) // such as (t, position)
    std::rotate(usual.begin(), usual.end() - 1, usual.end());
  return usual;
}

} // namespace

Index read_onnx(std::string_view bytes, const std::filesystem::path& folder, const std::optional<InputOrder>& order,
                Graph& graph) {
  onnx::ModelProto model;
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || !model.has_graph())
    throw InputError("it is neither an ONNX model nor a torch.save file, or it is truncated");

  ModelInputs inputs = find_inputs(model.graph(), graph.dimension());
  Index count = 0;
  for (const Tensor& tensor : inputs.tensors)
    count += entry_count(tensor.shape);
  check_input_count(count, graph.dimension());
  const InputOrder columns = order.value_or(order_from_names(inputs.names, graph.dimension()));
  Scope scope;
  auto column = columns.begin();
  for (std::size_t k = 0; k < inputs.names.size(); ++k) {
    Tensor& tensor = inputs.tensors[k];
    for (Index entry = entry_count(tensor.shape); entry > 0; --entry)
      tensor.entries.push_back({0, *column++});
    scope.tensors[inputs.names[k]] = std::make_shared<const Tensor>(tensor);
  }

  if (model.graph().output_size() != 1)
    throw InputError(
        fmt::format("it has {} outputs; export a model that returns u alone", model.graph().output_size()));
  Walk(model, folder, graph, inputs.batch_size).run(model.graph(), scope, 0);
  const Scalars& output = scope.find(model.graph().output(0).name())->entries;
  if (output.size() != 1)
    throw InputError(
        fmt::format("it returns {} numbers for each point; export a model that returns u alone", output.size()));
  return graph.neurons_of(output).front();
}

} // namespace wavecert::pinn::model_files
