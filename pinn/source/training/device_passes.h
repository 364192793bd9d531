#pragma once

#include "architecture.h"
#include "training/residuals.h"

#include <wavecert/pinn/training.h>

namespace wavecert::pinn::fitting {

using Parameters = Eigen::Ref<const Vector>;

/// A loss's passes through the network, on LibTorch's tensors, a chunk of rows at a time. Only two numbers a row go
/// each way between the device and the host, which forms the residuals: formulas need no second interpreter.
/// Failures of the device are ComputationErrors.
class DevicePasses {
public:
  /// Receives N and K N as the columns of `rows`, which start at row `first` of all the terms. Replaces them by the
  /// derivatives of the residuals with respect to N, and by the entries of some vector y.
  using Lineariser = std::function<void(Index first, Table& rows)>;

  virtual ~DevicePasses() = default;

  virtual void push_forward(const Parameters& parameters, const Lineariser& linearise) const = 0;
  /// Jᵀy.
  virtual Vector pull_back(const Parameters& parameters, const Lineariser& linearise) const = 0;
  /// Starts the lower triangle of `gram` with AᵀA for A = [J y], and fills the rest of it with zeros.
  virtual void gram_matrix(const Parameters& parameters, const Lineariser& linearise, Eigen::MatrixXd& gram) const = 0;
};

/// Copies the terms to the device.
std::unique_ptr<DevicePasses> make_device_passes(const Architecture& architecture,
                                                 const std::vector<ResidualRows>& terms, Device device);

/// Why this process cannot train on a card, and what to do about it. Empty if it can.
std::string cuda_obstacle();

} // namespace wavecert::pinn::fitting
