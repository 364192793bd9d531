#pragma once

#include "model_files/graph.h"

#include <set>

namespace wavecert::pinn::model_files {

/// A vector, as one column, or a matrix. Other tensors have no values here.
struct StoredTensor {
  Index rank = 0;
  Eigen::MatrixXd values;
};

struct StateDict {
  std::map<std::string, StoredTensor> tensors;
  std::set<std::string> modules; ///< the names of all modules, those without weights too, if the file has them
};

/// The tensors of the one network in the zip archive that torch.save writes.
StateDict read_state_dict(std::string_view bytes);

/// Its layers in the order in which they apply, without activations. Throws InputError if that is not certain.
std::vector<Perceptron::Layer> chain_layers(const StateDict& state);

/// The advice that ends most messages about a torch.save file.
constexpr auto export_advice = "export the model with torch.onnx.export instead, which records the whole function";

} // namespace wavecert::pinn::model_files
