#pragma once

#include "kernels/kernels.h"

namespace wavecert::pinn {

/// The members of `jets` that `order` fills, in the order of the channels: v, v_t, ∇v, v_tt, ∂_i²v, ∂_i v_t.
std::vector<double*> jet_columns(Jets& jets);

kernels::JetChannels jet_channels(Index dimension, JetOrder order);

/// Writes the jets of the coordinates, for `count` points from row `begin` on, as one block of the kernels.
void seed_jets(const Points& points, Index begin, Index count, const kernels::JetChannels& channels, double* block);

} // namespace wavecert::pinn
