// The time of one loss and gradient at the paper's size, from parameters on the host to a gradient on the host.
#include "support.h"
#include "training/layers.h"
#include "training/loss.h"

#include <fmt/core.h>

#include <chrono>

int main(int count, char** words) try {
  using namespace wavecert;
  using namespace pinn::fitting;
  const std::string name = count == 2 ? words[1] : "";
  if (name != "cpu" && name != "cuda")
    throw InputError("usage: loss_benchmark cpu|cuda");
  const pinn::Device device = name == "cuda" ? pinn::Device::cuda : pinn::Device::cpu;
  pinn::require_device(device);

  const auto paper =
      wavecert::testing::shipped_case("paper", {"Network/Hidden layers=80,80", "Training/Constraints=soft",
                                                "Training/Quadrature=midpoint", "Training/Points per axis=25"});
  const Plan plan(paper.problem, paper.network, paper.training);
  const Layers layers = initial_layers(plan, paper.network.hidden_layers);
  const pinn::Architecture architecture(layers);
  Loss loss(architecture, {}, paper.problem.nonlinearity,
            make_residuals(paper.problem, plan.scales, plan.ansatz, plan.weights, plan.sampling(0)), device);

  const pinn::Vector parameters = architecture.flatten(layers);
  pinn::Vector gradient;
  double value = 0;
  // The median leaves out the first calls, in which a card loads its libraries.
  std::vector<double> milliseconds(51);
  for (double& time : milliseconds) {
    const auto start = std::chrono::steady_clock::now();
    value = loss.gradient(parameters, gradient);
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(milliseconds);
  fmt::print("{}: {:.3f} ms per loss and gradient ({} points, loss {:.12g}, gradient {:.12g})\n", name,
             milliseconds[milliseconds.size() / 2], loss.points(), value, 2 * gradient.norm());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
