#include "jet_layout.h"

namespace wavecert::pinn {

std::vector<double*> jet_columns(Jets& jets) {
  std::vector<double*> columns;
  const auto add = [&](auto& member) {
    for (Index column = 0; column < member.cols() && member.size() > 0; ++column)
      columns.push_back(member.col(column).data());
  };
  add(jets.value);
  add(jets.time);
  add(jets.gradient);
  add(jets.time_time);
  add(jets.space_space);
  add(jets.gradient_time);
  return columns;
}

kernels::JetChannels jet_channels(Index dimension, JetOrder order) {
  kernels::JetChannels channels{order == JetOrder::velocity ? 1 : 1 + dimension, {}};
  for (Index channel = 1; order >= JetOrder::second && channel <= channels.firsts; ++channel)
    channels.pairs.emplace_back(channel, channel);
  for (Index channel = 2; order == JetOrder::mixed && channel <= channels.firsts; ++channel)
    channels.pairs.emplace_back(1, channel);
  return channels;
}

void seed_jets(const Points& points, Index begin, Index count, const kernels::JetChannels& channels, double* block) {
  const Index inputs = points.cols();
  Eigen::Map<Table> seeds(block, kernels::block_size, channels.size() * inputs);
  seeds.setZero();
  seeds.topLeftCorner(count, inputs) = points.middleRows(begin, count);
  for (Index channel = 1; channel <= channels.firsts; ++channel)
    seeds.col(channel * inputs + (channel == 1 ? inputs - 1 : channel - 2)).setOnes();
}

} // namespace wavecert::pinn
