#pragma once

#include "equation/nodal_program.h"

#include <wavecert/params/problem.h>

namespace wavecert::fem {

/// Data G(x,t), written as the solution of (∂_t + rate)^order G = driver.
///
/// If a run is given G itself, its error does not satisfy the boundary conditions at t = 0, excites modes that no
/// step resolves, and cannot be extrapolated much beyond order 2. So each run integrates this equation by its own
/// trapezoidal rule. That changes the data by a series in Δt², and makes them compatible to `order` more derivatives.
struct DataEquation {
  /// Entry j is (∂_t + rate)^j G; the last is the driver. G alone if the data are passed unchanged.
  std::vector<Formula> stages;
  double rate = 0;
};

struct DataEquations {
  DataEquation source, boundary_value, boundary_flux;
};

/// The data as they are.
DataEquations plain_data(const Problem& problem);

/// Equations of high order for those data that are smooth in time. `time_scale` is their shortest feature.
DataEquations compatible_data(const Problem& problem, double time_scale);

/// A DataEquation at fixed points. Each run has its own state, whose first column holds the data.
class Signal {
public:
  Signal(const DataEquation& equation, const Table& coordinates);

  const Table& initial_state() const { return initial_state_; }
  bool is_constant() const { return is_constant_; }
  /// Takes `state` over one step that ends at `time`.
  void advance(Table& state, double time, double step) const;

private:
  double rate_;
  bool is_constant_;
  Table initial_state_;
  NodalProgram driver_;
};

} // namespace wavecert::fem
