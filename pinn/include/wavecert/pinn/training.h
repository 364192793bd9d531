#pragma once

#include <wavecert/params/monitor.h>
#include <wavecert/params/problem.h>
#include <wavecert/pinn/network.h>

#include <filesystem>

namespace wavecert::pinn {

/// One iterate; the initial weights are iteration 0. Residuals are the square root of the loss. With
/// `Constraints = soft`, or where all constraints are exact, that is the training error of the paper.
struct TrainingStep {
  unsigned iteration = 0;
  double seconds = 0; ///< spent in training so far, without the time in `stop_when`
  double residual = 0;
  std::optional<double> unseen_residual; ///< on points that training never used
};

struct TrainingSummary {
  unsigned iterations = 0;
  unsigned evaluations = 0; ///< of the residuals on all training points
  std::string stop_reason;
  Constraints constraints = Constraints::exact; ///< exact if the initial and all Dirichlet data are built in
  Quadrature quadrature = Quadrature::gauss;
  std::vector<Index> points_per_axis; ///< of the last rule: space, then time. Automatic Gauss points are some of its
  Index points = 0;                   ///< inside, on the boundary and at t = 0
  std::vector<TrainingStep> history;
};

enum class Device {
  cpu,
  cuda,         ///< the first visible NVIDIA card
  emulated_cuda ///< the code for a card, run slowly on the host: for tests
};

/// Throws InputError, with the cause and the fix, unless every rank can train on this device.
void require_device(Device device);

struct TrainingControl {
  Monitor monitor = {};
  /// Asked after every iteration, if set; `network` builds the current iterate. True ends the training.
  std::function<bool(const TrainingStep& step, const std::function<std::shared_ptr<const Network>()>& network)>
      stop_when = {};
  /// If set, the state is saved here at the end, now and then, and before Interrupted is thrown.
  std::filesystem::path checkpoint = {};
  /// If set, training continues from this checkpoint as if it had never stopped.
  std::filesystem::path resume = {};
  Device device = Device::cpu;
};

struct TrainedNetwork {
  std::shared_ptr<const Network> network;
  TrainingSummary summary;
};

/// The same seed and thread count give the same network. Throws ComputationError if the loss is not finite.
TrainedNetwork train(const Problem& problem, const NetworkOptions& network = {}, const TrainingOptions& training = {},
                     const TrainingControl& control = {});

} // namespace wavecert::pinn
