#pragma once

// The one public header that needs LibTorch: link it yourself to use this file.

#include <wavecert/pinn/network.h>

#include <torch/nn/module.h>

namespace wavecert::pinn {

/// Maps float64 points of shape (batch, dimension + 1), time last, to one value for each. Rows must not interact.
using TorchFunction = std::function<torch::Tensor(const torch::Tensor& points)>;

/// A network whose derivatives come from autograd, for instance `[module](auto x) { return module->forward(x); }` after
/// `module->to(torch::kFloat64)`. One thread at a time calls the function. Any operation in its graph that is not
/// known to be smooth is reported as a kink. Throws InputError if the function fails, or has another shape or type.
std::shared_ptr<const Network> make_torch_network(TorchFunction function, unsigned dimension);

/// The layers of a Perceptron in double precision, with the parameters `0.weight`, `0.bias`, `1.weight`, ...
/// They are views of one flat tensor, on which training's fused kernels work.
class PerceptronModule : public torch::nn::Module {
public:
  explicit PerceptronModule(const std::vector<Perceptron::Layer>& layers);

  /// N at each row of `points`, with shape (batch, 1), by operations that autograd follows.
  torch::Tensor forward(torch::Tensor points) const;

  const torch::Tensor& storage() const { return storage_; }

private:
  struct Layer {
    torch::Tensor weight, bias;
    std::optional<Activation> activation;
  };

  torch::Tensor storage_;
  std::vector<Layer> layers_;
};

} // namespace wavecert::pinn
