#include "model_files/numbers.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace wavecert::pinn::model_files {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

/// Calls `use` with a zero of the C++ type that stores `type`.
template <class Use>
auto with_stored_type(NumberType type, const Use& use) {
  switch (type) {
  case NumberType::float16: return use(Eigen::half{});
  case NumberType::bfloat16: return use(Eigen::bfloat16{});
  case NumberType::float32: return use(float{});
  case NumberType::float64: return use(double{});
  case NumberType::boolean:
  case NumberType::uint8: return use(std::uint8_t{});
  case NumberType::int8: return use(std::int8_t{});
  case NumberType::int16: return use(std::int16_t{});
  case NumberType::int32: return use(std::int32_t{});
  case NumberType::int64: break;
  }
  return use(std::int64_t{});
}

} // namespace

std::size_t byte_size(NumberType type) {
  return with_stored_type(type, [](auto number) { return sizeof number; });
}

void check_live_neurons(Index count) {
  if (count > max_live_neurons)
    throw InputError(
        fmt::format("its layers are too wide: they need room for {} values for each point, and the limit is {}", count,
                    max_live_neurons));
}

double finite_weight(double number) {
  if (!std::isfinite(number))
    throw InputError("it holds NaN or infinity; the training has probably diverged");
  return number;
}

double decode(std::string_view bytes, NumberType type, std::size_t index) {
  return finite_weight(with_stored_type(type, [&](auto number) {
    std::memcpy(static_cast<void*>(&number), bytes.data() + index * sizeof number, sizeof number);
    return static_cast<double>(number);
  }));
}

} // namespace wavecert::pinn::model_files
