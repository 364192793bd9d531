#pragma once

#include "equation/signal.h"
#include "equation/stiffness.h"
#include "space/geometry.h"

namespace wavecert::fem {

/// The problem, discretised in space: M (ü + a u̇ + f(u) − g) + K u = b at the free nodes, and u = h at the fixed
/// ones. M is diagonal. All runs on one space share this, and none changes it.
struct WaveEquation {
  /// Throws ComputationError if a coefficient or the initial data are not finite at a node.
  WaveEquation(const Problem& problem, const DataEquations& data, Space discretisation);
  WaveEquation(const WaveEquation&) = delete;
  WaveEquation& operator=(const WaveEquation&) = delete;

  const Problem& problem;
  Space space;
  /// The places of the nodes; its weights are the diagonal of M.
  SpaceRule nodes;
  std::vector<int> fixed;
  FaceNodes neumann;
  Stiffness stiffness;
  Array damping;
  NodalProgram nonlinearity; ///< f and ∂f/∂u
  Signal source, boundary_value, boundary_flux;
  Array initial_displacement, initial_velocity;

  /// Weights for sums over this rank's nodes that add up, over the ranks, to a sum over all nodes.
  Array shares;
  Array shared_mass;

  const Array& mass() const { return nodes.weights; }
  /// The square of the L² norm.
  double squared_norm(const Array& values) const { return space.partition->sum((shared_mass * values.square()).sum()); }

  void clear_fixed(Array& values) const;
  /// Writes h and h_t at the fixed nodes.
  void impose_boundary(double time, Array& displacement, Array& velocity) const;

private:
  NodalProgram exact_boundary_;
};

} // namespace wavecert::fem
