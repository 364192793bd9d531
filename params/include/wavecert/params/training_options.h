#pragma once

#include <wavecert/params/quadrature.h>
#include <wavecert/params/section.h>

namespace wavecert {

enum class Activation { tanh, sin, sigmoid, silu, gelu, softplus };
enum class Optimizer { gauss_newton, lbfgs, adam };
enum class Constraints { exact, soft };

/// `subsection Network`.
struct NetworkOptions {
  std::vector<unsigned> hidden_layers; ///< empty: chosen from the problem
  /// Unset, training takes tanh for given layers or rough data, and otherwise sin. A weights file does not record it,
  /// so importing one needs it set.
  std::optional<Activation> activation;
  /// The inputs of an imported network, such as "t, x". Empty means the space coordinates, then time.
  std::string input_order;
};

/// `subsection Training`. What is not set is chosen from the problem.
struct TrainingOptions {
  Optimizer optimizer = Optimizer::gauss_newton;
  std::optional<Constraints> constraints;
  Quadrature quadrature = Quadrature::gauss;
  std::optional<unsigned> points_per_axis;
  std::optional<unsigned> iterations;
  unsigned seed = 0;
  std::optional<double> time_limit;
  std::optional<double> target_error;
  std::optional<double> tolerance;  ///< on the residual, relative to the size of u_tt
  std::optional<double> work_limit; ///< in 10¹² floating-point operations
  double learning_rate = 1e-3;      ///< Adam's
};

void declare(Section& section, NetworkOptions& options);
void declare(Section& section, TrainingOptions& options);

} // namespace wavecert
