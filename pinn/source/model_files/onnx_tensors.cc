#include "model_files/onnx_parts.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <numbers>

namespace wavecert::pinn::model_files {
namespace {

std::size_t parse_offset(const std::string& text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    throw InputError(fmt::format("'{}' is not a position in a side file", text));
  return value;
}

/// Resolves links and dots first, so that neither leads out of the folder.
std::filesystem::path side_file_path(const std::filesystem::path& folder, const std::string& location) {
  std::error_code error;
  const std::filesystem::path root = std::filesystem::canonical(folder, error);
  const auto is_inside = [&](const std::filesystem::path& path) {
    return std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first == root.end();
  };
  std::filesystem::path path = (root / location).lexically_normal();
  if (!error && is_inside(path))
    path = std::filesystem::weakly_canonical(path, error);
  if (error || !is_inside(path) || location.find('\0') != std::string::npos)
    throw InputError(
        fmt::format("its side file '{}' is outside the model's folder; keep it beside the model", location));
  if (!std::filesystem::is_regular_file(path, error))
    throw InputError(fmt::format("its side file '{}' is missing; copy it along with the model", location));
  return path;
}

template <class Field>
std::string_view bytes_of(const Field& field) {
  return {reinterpret_cast<const char*>(field.data()), field.size() * sizeof(*field.data())};
}

// An exporter rounds a script's π to float32, after which sin(πx) would miss the boundary by 1e-7.
double with_pi_restored(double number) {
  const double quarters = std::round(4 * number / std::numbers::pi), multiple = quarters * std::numbers::pi / 4;
  return std::abs(quarters) <= 256 && static_cast<float>(multiple) == static_cast<float>(number) ? multiple : number;
}

} // namespace

std::string_view TensorReader::external_bytes(const onnx::TensorProto& stored) {
  std::map<std::string, std::string> entries{{"offset", "0"}};
  for (const auto& entry : stored.external_data())
    entries[entry.key()] = entry.value();
  const std::filesystem::path path = side_file_path(folder_, entries["location"]);
  if (!side_files_.contains(path)) {
    side_files_[path] = read_bytes(path, max_file_bytes - side_bytes_);
    side_bytes_ += side_files_[path].size();
  }
  const std::string_view bytes = side_files_[path];
  return bytes.substr(std::min(parse_offset(entries["offset"]), bytes.size()),
                      entries.contains("length") ? parse_offset(entries["length"]) : bytes.size());
}

Tensor TensorReader::read(const onnx::TensorProto& stored) try {
  Tensor tensor{{stored.dims().begin(), stored.dims().end()}, {}, onnx_number_type(stored.data_type())};
  if (std::ranges::count(tensor.shape, batch) > 0)
    throw InputError("it has a negative size");
  const std::size_t count = entry_count(tensor.shape);

  std::string_view bytes = stored.raw_data();
  std::size_t stride = byte_size(tensor.type);
  const bool is_external = stored.data_location() == onnx::TensorProto::EXTERNAL;
  if (is_external) {
    bytes = external_bytes(stored).substr(0, count * stride);
  } else if (!stored.has_raw_data()) {
    if (tensor.type == NumberType::float64)
      bytes = bytes_of(stored.double_data());
    else if (tensor.type == NumberType::float32)
      bytes = bytes_of(stored.float_data());
    else if (tensor.type == NumberType::int64)
      bytes = bytes_of(stored.int64_data());
    else // narrower types fill the low bytes of 32-bit integers
      bytes = bytes_of(stored.int32_data());
    stride = std::max<std::size_t>(stride, 4);
  }
  if (bytes.size() != count * stride)
    throw InputError(fmt::format("it should have {} bytes, but has {}; the {} is truncated or damaged", count * stride,
                                 bytes.size(), is_external ? "side file" : "file"));
  tensor.entries.resize(count);
  for (std::size_t i = 0; i < count; ++i)
    tensor.entries[i].number = decode(bytes.substr(i * stride), tensor.type, 0);
  if (count == 1 && tensor.type == NumberType::float32)
    tensor.entries[0].number = with_pi_restored(tensor.entries[0].number);
  return tensor;
} catch (const InputError& error) {
  throw InputError(fmt::format("the tensor '{}': {}", stored.name(), error.what()));
}

} // namespace wavecert::pinn::model_files
