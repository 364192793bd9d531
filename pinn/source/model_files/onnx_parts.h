#pragma once

#include "model_files/operators.h"

#include <onnx/onnx_pb.h>

#include <filesystem>

namespace wavecert::pinn::model_files {

/// The model_version of the files that save_onnx writes. They are plain ONNX, so any version is read alike.
constexpr int onnx_format_version = 1;

/// Decodes the tensors of one model.
class TensorReader {
public:
  /// Side files are looked for in `folder`, and nowhere else.
  explicit TensorReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Throws InputError if the tensor is damaged, or holds NaN or infinity.
  Tensor read(const onnx::TensorProto& stored);

private:
  std::string_view external_bytes(const onnx::TensorProto& stored);

  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::string> side_files_;
  std::uintmax_t side_bytes_ = 0;
};

/// If `function` is exactly the definition that save_onnx writes for a standard operator, that operator's name.
std::optional<std::string> stands_for(const onnx::FunctionProto& function);

} // namespace wavecert::pinn::model_files
