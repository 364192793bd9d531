#pragma once

#include "model_files/graph.h"

#include <wavecert/params/problem.h>

#include <filesystem>

namespace wavecert::pinn::model_files {

/// For each input of a model, the column of Points that it receives.
using InputOrder = std::vector<Index>;

/// The column of Points that a name such as "y", "x2" or "t" stands for.
std::optional<Index> coordinate_column(const std::string& name, unsigned dimension);

/// Throws InputError unless a model with `count` inputs fits the dimension.
void check_input_count(Index count, unsigned dimension);

/// Adds the model in `bytes` to `graph`, and returns the neuron of its output. Side files are read from `folder`.
/// Without an `order`, inputs that are named after the coordinates get those, and others get space, then time.
Index read_onnx(std::string_view bytes, const std::filesystem::path& folder, const std::optional<InputOrder>& order,
                Graph& graph);

/// load_model for a file that is in memory. `ranges` encloses each coordinate. With a problem, formulas around a
/// plain network are searched for kinks in its domain.
std::shared_ptr<const Network> read_model(std::string_view bytes, const std::filesystem::path& folder,
                                          const std::vector<Interval>& ranges, const NetworkOptions& options,
                                          const Problem* problem = nullptr);

} // namespace wavecert::pinn::model_files
