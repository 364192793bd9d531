#include "kernels/kernels.h"

#include <utility>

namespace wavecert::pinn::kernels {

void Tape::start(const Architecture& network, const double* weights, const OperatorBlock& points) {
  architecture = &network;
  parameters = weights;
  block = points;
  const Index inputs = network.inputs();
  channels = points.second_order ? 2 + inputs : 2;

  const Index size = (channels * (inputs + network.width()) + (2 * channels + 3) * network.neurons()) * block_size;
  if (storage.size() < size)
    storage.resize(size);
  double* next = storage.data();
  const auto take = [&](Index rows) { return std::exchange(next, next + rows * block_size); };
  layers.clear();
  for (const Architecture::Layer& layer : network.layers())
    layers.push_back({take(channels * layer.inputs), take(channels * layer.outputs), take(3 * layer.outputs)});
  scratch = next;

  // K x_i = b_i, and ∂_j x_i = δ_ij.
  const auto row = [&](Index channel, Index input) {
    return layers[0].inputs + (channel * inputs + input) * block_size;
  };
  for (Index input = 0; input < inputs; ++input) {
    std::copy_n(points.inputs + input * points.stride, block_size, row(0, input));
    std::copy_n(points.first_order + input * points.stride, block_size, row(1, input));
    for (Index channel = 2; channel < channels; ++channel)
      std::fill_n(row(channel, input), block_size, channel - 2 == input ? 1.0 : 0.0);
  }
}

} // namespace wavecert::pinn::kernels
