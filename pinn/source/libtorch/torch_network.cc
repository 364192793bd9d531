#include <wavecert/pinn/torch_network.h>

#include "model.h"

#include <wavecert/params/errors.h>

#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/generated/Functions.h>

#include <mutex>
#include <set>

namespace wavecert::pinn {
namespace {

using torch::Tensor;

Tensor activate_tensor(Activation activation, const Tensor& z) {
  switch (activation) {
  case Activation::tanh: return z.tanh();
  case Activation::sin: return z.sin();
  case Activation::sigmoid: return z.sigmoid();
  case Activation::silu: return z * z.sigmoid();
  case Activation::gelu: return at::gelu(z);
  case Activation::softplus: return at::softplus(z, 1, 40); // the default threshold of 20 leaves a jump of 2e-9
  }
  throw std::logic_error("unknown activation");
}

/// A power other than a constant whole one, such as (x²)^½, can have a kink.
bool is_rough_power(const torch::autograd::Node& node) {
  if (!node.name().starts_with("PowBackward"))
    return false;
  const auto* power = dynamic_cast<const torch::autograd::generated::PowBackward0*>(&node);
  return power == nullptr || power->exponent.toDouble() != std::round(power->exponent.toDouble());
}

/// The first operation behind `result` that is not known to be smooth wherever it is finite.
std::optional<std::string> find_rough_operation(const Tensor& result) {
  static const std::set<std::string, std::less<>> smooth = {"Add",
                                                            "Addcmul",
                                                            "Addmm",
                                                            "Addmv",
                                                            "Alias",
                                                            "AsStrided",
                                                            "Asinh",
                                                            "Atan",
                                                            "Bmm",
                                                            "Cat",
                                                            "Clone",
                                                            "Cos",
                                                            "Cosh",
                                                            "Div",
                                                            "Dot",
                                                            "Erf",
                                                            "Exp",
                                                            "Expand",
                                                            "Expm1",
                                                            "Gelu",
                                                            "Index",
                                                            "IndexSelect",
                                                            "Linear",
                                                            "Log",
                                                            "Log1P",
                                                            "LogSigmoid",
                                                            "Mean",
                                                            "Mish",
                                                            "Mm",
                                                            "Mul",
                                                            "Mv",
                                                            "NativeLayerNorm",
                                                            "Neg",
                                                            "Permute",
                                                            "Pow",
                                                            "Prod",
                                                            "Reciprocal",
                                                            "Repeat",
                                                            "ReshapeAlias",
                                                            "Rsub",
                                                            "Select",
                                                            "Sigmoid",
                                                            "Silu",
                                                            "Sin",
                                                            "Sinh",
                                                            "Slice",
                                                            "Softmax",
                                                            "Softplus",
                                                            "Split",
                                                            "SplitWithSizes",
                                                            "Squeeze",
                                                            "Stack",
                                                            "Sub",
                                                            "Sum",
                                                            "T",
                                                            "Tan",
                                                            "Tanh",
                                                            "Transpose",
                                                            "Unbind",
                                                            "UnsafeView",
                                                            "Unsqueeze",
                                                            "View",
                                                            "torch::autograd::AccumulateGrad"};
  std::vector<torch::autograd::Node*> open = {result.grad_fn().get()};
  std::set<torch::autograd::Node*> seen = {nullptr};
  while (!open.empty()) {
    torch::autograd::Node* node = open.back();
    open.pop_back();
    if (!seen.insert(node).second)
      continue;
    std::string name = node->name();
    name = name.substr(0, name.find("Backward"));
    if (!smooth.contains(name) || is_rough_power(*node))
      return name;
    for (const torch::autograd::Edge& edge : node->next_edges())
      open.push_back(edge.function.get());
  }
  return std::nullopt;
}

class AutogradNetwork final : public Network {
public:
  AutogradNetwork(TorchFunction function, unsigned dimension) : function_(std::move(function)), dimension_(dimension) {
    const at::AutoGradMode with_gradients(true);
    kink_ = find_rough_operation(call(inputs_of(Points::Constant(3, dimension + 1, 0.5))));
  }

  unsigned dimension() const override { return dimension_; }
  std::optional<std::string> kink() const override { return kink_; }

  Jets evaluate(const Points& points, JetOrder order) const override {
    constexpr Index batch_size = 2048; // bounds the memory of autograd's graph
    const std::scoped_lock lock(mutex_);
    const at::AutoGradMode with_gradients(true);
    Jets jets(points.rows(), dimension_, order);
    for (Index begin = 0; begin < points.rows(); begin += batch_size) {
      const Index count = std::min(batch_size, points.rows() - begin);
      const Tensor inputs = inputs_of(points.middleRows(begin, count));
      const auto keep = [&](const Tensor& column, double* target) {
        std::copy_n(column.detach().contiguous().data_ptr<double>(), count, target + begin);
      };
      const Tensor value = call(inputs);
      const Tensor first = gradient_of(value, inputs, order >= JetOrder::second);
      keep(value, jets.value.data());
      for (unsigned axis = 0; axis <= dimension_; ++axis) {
        const bool is_time = axis == dimension_;
        if (is_time || order >= JetOrder::first)
          keep(first.select(1, axis), is_time ? jets.time.data() : &jets.gradient(0, axis));
        if (order < JetOrder::second)
          continue;
        const Tensor second = gradient_of(first.select(1, axis), inputs, false);
        keep(second.select(1, axis), is_time ? jets.time_time.data() : &jets.space_space(0, axis));
        if (!is_time && order == JetOrder::mixed)
          keep(second.select(1, dimension_), &jets.gradient_time(0, axis));
      }
    }
    return jets;
  }

private:
  static Tensor inputs_of(Points points) {
    const Tensor columns = at::from_blob(points.data(), {points.cols(), points.rows()}, torch::kFloat64);
    return columns.t().clone(at::MemoryFormat::Contiguous).requires_grad_();
  }

  static Tensor gradient_of(const Tensor& values, const Tensor& inputs, bool differentiable) {
    const Tensor gradient = values.requires_grad()
                                ? torch::autograd::grad({values.sum()}, {inputs}, {}, true, differentiable, true)[0]
                                : Tensor();
    return gradient.defined() ? gradient : at::zeros_like(inputs);
  }

  Tensor call(const Tensor& inputs) const {
    Tensor values;
    try {
      values = function_(inputs);
    } catch (const c10::Error& error) {
      throw InputError("the LibTorch function failed on float64 points with " + std::to_string(dimension_ + 1) +
                       " columns; convert a module with to(torch::kFloat64). " + error.what_without_backtrace());
    }
    if (!values.defined() || values.numel() != inputs.size(0) || values.scalar_type() != torch::kFloat64 ||
        !values.is_cpu())
      throw InputError("the LibTorch function must return one float64 value for each point, on the CPU");
    if (!values.requires_grad())
      throw InputError("the LibTorch function hides its work from autograd; remove detach() and NoGradGuard from it");
    return values.reshape({-1});
  }

  TorchFunction function_;
  unsigned dimension_;
  std::optional<std::string> kink_;
  mutable std::mutex mutex_;
};

} // namespace

std::shared_ptr<const Network> make_torch_network(TorchFunction function, unsigned dimension) {
  return std::make_shared<AutogradNetwork>(std::move(function), dimension);
}

PerceptronModule::PerceptronModule(const std::vector<Perceptron::Layer>& layers) {
  const Architecture architecture(layers);
  storage_ = at::empty({architecture.size()}, torch::kFloat64);
  Eigen::Map<Vector>(storage_.data_ptr<double>(), architecture.size()) = architecture.flatten(layers);
  for (const Architecture::Layer& layer : architecture.layers()) {
    const auto child = register_module(std::to_string(layers_.size()), std::make_shared<torch::nn::Module>());
    const Tensor weight = storage_.slice(0, layer.weights, layer.bias).view({layer.outputs, layer.inputs});
    layers_.push_back({child->register_parameter("weight", weight.detach()),
                       child->register_parameter("bias", storage_.narrow(0, layer.bias, layer.outputs).detach()),
                       layer.activation});
  }
}

Tensor PerceptronModule::forward(Tensor points) const {
  for (const Layer& layer : layers_) {
    points = at::linear(points, layer.weight, layer.bias);
    if (layer.activation)
      points = activate_tensor(*layer.activation, points);
  }
  return points;
}

Model::Model(const std::vector<Perceptron::Layer>& layers)
    : architecture_(layers), module_(std::make_shared<PerceptronModule>(layers)) {}

Eigen::Map<Vector> Model::parameters() const {
  return {module_->storage().data_ptr<double>(), architecture_.size()};
}

} // namespace wavecert::pinn
