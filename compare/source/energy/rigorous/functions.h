#pragma once

#include "energy/rigorous/taylor_model.h"

#include <wavecert/pinn/network.h>

namespace wavecert::compare::energy {

/// A formula, to be run on Taylor models. `inputs` are the space coordinates, then t.
class FormulaModel {
public:
  explicit FormulaModel(const Formula& formula) : program_({formula}) {}

  TaylorModel operator()(std::span<const TaylorModel> inputs, const TaylorModel* unknown = nullptr) const;

private:
  Program program_;
};

/// The same for a network.
class PerceptronModel {
public:
  explicit PerceptronModel(const pinn::Perceptron& perceptron);

  TaylorModel operator()(std::span<const TaylorModel> inputs) const;

private:
  struct Layer {
    Eigen::MatrixXd weights; ///< a column for each neuron, with its bias last
    FormulaModel activation;
  };

  std::vector<Layer> layers_;
  FormulaModel offset_, factor_;
};

} // namespace wavecert::compare::energy
