#pragma once

#include <wavecert/params/arrays.h>

#include <string_view>

namespace wavecert::pinn::model_files {

// Limits of size, stated in docs/models.md.
constexpr std::uintmax_t max_file_bytes = 512U << 20U;
constexpr std::uintmax_t max_pickle_bytes = 4U << 20U; ///< all of a torch.save file but its tensors
constexpr Index max_weights = 20'000'000;
constexpr Index max_numbers = 50'000'000;   ///< in all tensors of a graph, the computed ones included
constexpr Index max_neurons = 1'000'000;    ///< the values that are computed for each point
constexpr Index max_live_neurons = 100'000; ///< those that are needed at the same time
constexpr Index max_nodes = 100'000;
constexpr Index max_rank = 16;

enum class NumberType { float16, bfloat16, float32, float64, boolean, int8, uint8, int16, int32, int64 };

constexpr bool is_floating(NumberType type) {
  return type <= NumberType::float64;
}

std::size_t byte_size(NumberType type);

/// Throws InputError if a block of points would need room for more than max_live_neurons.
void check_live_neurons(Index count);

/// Throws InputError for NaN and infinity.
double finite_weight(double number);

/// Entry `index` of an array of little-endian numbers, which must be finite. The caller checks the bounds.
double decode(std::string_view bytes, NumberType type, std::size_t index);

} // namespace wavecert::pinn::model_files
