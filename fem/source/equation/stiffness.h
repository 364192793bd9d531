#pragma once

#include "space/space.h"

namespace wavecert::fem {

/// K, the matrix of ∫ c² ∇φ·∇ψ under Gauss–Lobatto quadrature. It is applied cell by cell and never formed.
class Stiffness {
public:
  Stiffness(const Space& space, const Table& squared_speeds);

  /// Thread-safe on a single rank.
  void apply(const Array& values, Array& product) const;

  /// The diagonal, but for the mixed terms at the corners of skew cells.
  Array diagonal() const;

  /// Visits the edges of the lattice of nodes in each cell, with the weights of a finite-difference Laplacian on it.
  /// That sparse matrix is within a constant factor of K, whatever the degree.
  void for_each_edge(const std::function<void(int node, int other_node, double weight)>& visit) const;

private:
  /// The column of metric_ that couples two unit axes.
  Index component(unsigned a, unsigned b) const { return a == b ? a : space_.dimension() + a + b - 1; }

  const Space& space_;
  Table transposed_derivative_;
  /// Weight × c² × ∇ξ_a·∇ξ_b at each node of each cell. A box has only the columns with a = b.
  Table metric_;
};

} // namespace wavecert::fem
