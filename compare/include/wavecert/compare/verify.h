#pragma once

#include <wavecert/compare/results.h>
#include <wavecert/params/parameters.h>

namespace wavecert::compare {

/// What a run takes besides its parameters. What is null is computed.
struct Inputs {
  std::shared_ptr<const pinn::Network> network = nullptr;
  /// Never replaced: if it is too coarse, the verdict says so.
  std::shared_ptr<const fem::Reference> reference = nullptr;
  std::optional<double> max_error = {};
  std::filesystem::path baseline = {}; ///< an earlier results.json
  Monitor monitor = {};
  std::filesystem::path checkpoint = {}, resume = {}; ///< as in pinn::TrainingControl
  pinn::Device device = pinn::Device::cpu;
};

/// The reference, with its error estimate and its certified bound.
Results solve(const Parameters& parameters, const Inputs& inputs = {});

/// The network, with its residuals and the bounds that need no reference.
Results train(const Parameters& parameters, const Inputs& inputs = {});

/// Both, compared and judged.
Results verify(const Parameters& parameters, const Inputs& inputs = {});

} // namespace wavecert::compare
