#pragma once

#include "kernels/kernels.h"
#include "training/device_passes.h"

#include <utility>

namespace wavecert::pinn::fitting {

/// The residuals r(θ) of a network on one set of points, with their Jacobian J. The loss is |r|².
/// Sums run in an order that depends on neither the threads nor their timing, and include all ranks.
class Loss {
public:
  /// The columns of J that belong to `frozen` parameters are zero.
  Loss(Architecture architecture, std::vector<Index> frozen, const Formula& nonlinearity, Residuals residuals,
       Device device = Device::cpu);

  Index points() const { return residuals_.points; }
  Index rows() const { return residuals_.rows; }

  /// Returns the loss. `residuals` receives this rank's rows.
  double evaluate(const Parameters& parameters, Vector& residuals);

  /// Returns the loss. `gradient` receives Jᵀr, which is half its gradient.
  double gradient(const Parameters& parameters, Vector& gradient);

  /// Jᵀy, from this rank's rows of y.
  Vector pull_back(const Parameters& parameters, const Vector& y);

  /// Returns the loss, and Jᵀr in `gradient`. The lower triangle of `gram` starts with JᵀJ, and is filled with zeros
  /// to whole panels. J exists only some rows at a time.
  double normal_equations(const Parameters& parameters, Eigen::MatrixXd& gram, Vector& gradient);

  /// What the calls so far have cost. Operations are counted from the sizes, so the count is reproducible.
  struct Cost {
    unsigned evaluations = 0;
    double operations = 0;
  };
  Cost take_cost() { return std::exchange(cost_, {}); }
  void charge(double operations) { cost_.operations += operations; }

private:
  struct Block {
    const ResidualRows* term;
    Index begin;
  };
  using BlockValues = Eigen::Array<double, kernels::block_size, 1>;
  /// The residuals of a block, and their derivatives with respect to N.
  struct Linearisation {
    BlockValues residuals, slopes;
  };

  Linearisation linearise(Index block, const BlockValues& network, const BlockValues& derivatives) const;
  Linearisation push_forward(Index block, const Parameters& parameters, kernels::Tape& tape) const;
  /// Keeps the residuals that it forms. It gives the device `y`, or else those.
  DevicePasses::Lineariser lineariser(Vector& residuals, const Vector* y = nullptr) const;
  /// This rank's Jᵀy, then its loss. A null `y` stands for r.
  Vector product_on_cpu(const Parameters& parameters, const Vector* y) const;
  Vector product_on_device(const Parameters& parameters, const Vector* y) const;
  /// This rank's AᵀA for A = [J r].
  void gram_on_cpu(const Parameters& parameters, Eigen::MatrixXd& gram);
  double accumulate(const Parameters& parameters, const Vector* y, Vector& gradient);
  void charge_passes(double passes);

  Architecture architecture_;
  std::vector<Index> frozen_;
  Program nonlinearity_; ///< f and f_u
  Residuals residuals_;
  std::vector<Block> blocks_;
  std::unique_ptr<DevicePasses> device_; ///< null on the CPU
  Array panels_;
  Cost cost_;
};

} // namespace wavecert::pinn::fitting
