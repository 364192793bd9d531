#pragma once

#include "architecture.h"

namespace wavecert::pinn {

class PerceptronModule;

/// The LibTorch module that is being trained, without LibTorch's headers.
class Model {
public:
  explicit Model(const std::vector<Perceptron::Layer>& layers);

  const Architecture& architecture() const { return architecture_; }
  /// The module's own storage.
  Eigen::Map<Vector> parameters() const;
  std::vector<Perceptron::Layer> layers() const { return architecture_.unflatten(parameters().data()); }

private:
  Architecture architecture_;
  std::shared_ptr<PerceptronModule> module_;
};

} // namespace wavecert::pinn
