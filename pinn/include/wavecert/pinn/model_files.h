#pragma once

#include <wavecert/params/problem.h>
#include <wavecert/pinn/network.h>

#include <filesystem>

namespace wavecert::pinn {

/// Reads an ONNX file, or a torch.save file of a plain multilayer network. Never runs code from the file.
/// Throws InputError, naming the cause, for anything that it cannot evaluate exactly.
std::shared_ptr<const Network> load_model(const std::filesystem::path& file, const Problem& problem,
                                          const NetworkOptions& options = {});

/// The same without a domain, so that kink() also names what is singular only elsewhere, such as 1 / (1 + t).
std::shared_ptr<const Network> load_model(const std::filesystem::path& file, unsigned dimension,
                                          const NetworkOptions& options = {});

/// Writes the whole function, constraints included, with one input of shape (batch, dimension + 1).
void save_onnx(const Perceptron& perceptron, const std::filesystem::path& file);

} // namespace wavecert::pinn
