#pragma once

#include "architecture.h"
#include "training/plan.h"

/// The network's layers during training. Their inputs ξ fill [−1, 1] along each axis.
namespace wavecert::pinn::fitting {

using Layers = std::vector<Perceptron::Layer>;

/// Seeded random layers. Periodic directions make the first layer a sine with whole wave numbers along them.
Layers initial_layers(const Plan& plan, const std::vector<unsigned>& widths);

/// The same function as `layers`, with more neurons. Nothing reads the new ones yet.
Layers widened_layers(const Plan& plan, const Layers& layers, const std::vector<unsigned>& widths);

/// The positions of those whole wave numbers among the parameters. Training must leave them alone.
std::vector<Index> frozen_parameters(const Plan& plan, const Architecture& architecture);

/// The whole function of x and t.
Perceptron finished_perceptron(const Plan& plan, Layers layers);

} // namespace wavecert::pinn::fitting
