// Verifies a LibTorch module. This one is untrained, but its form meets the data and nearly solves the equation.
#include <wavecert/compare/verify.h>
#include <wavecert/pinn/torch_network.h>

#include <torch/nn/modules/linear.h>

#include <iostream>

int main() try {
  const auto parameters = wavecert::ParameterFile::parse("subsection Problem\n"
                                                         "  set Nonlinearity = 0.1*u^3\n"
                                                         "  set Initial displacement = sin(pi*x)\n"
                                                         "end")
                              .interpret();
  torch::nn::Linear layer(2, 1);
  layer->to(torch::kFloat64);
  const auto model = [&](const torch::Tensor& points) {
    const torch::Tensor x = points.narrow(1, 0, 1), t = points.narrow(1, 1, 1);
    return torch::sin(M_PI * x) * (torch::cos(M_PI * t) + 0.01 * t * t * torch::tanh(layer(points)));
  };

  const auto results = wavecert::compare::verify(
      parameters, {.network = wavecert::pinn::make_torch_network(model, 1), .max_error = 0.1});
  std::cout << wavecert::compare::summary(results);
  return results.verdict() == wavecert::compare::Verdict::ok ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
