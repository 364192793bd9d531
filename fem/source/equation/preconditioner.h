#pragma once

#include "equation/wave_equation.h"

#include <wavecert/params/reference_options.h>

namespace wavecert::fem {

/// An approximate inverse of shift·M + weight·K on the free nodes, for the step of one run.
struct StepPreconditioner {
  /// The residual is zero at the fixed nodes, and so is the result.
  std::function<void(const Array& residual, Array& result)> apply;
  bool is_exact = false;
  /// Whether other runs may work at the same time.
  bool is_thread_safe = true;
};

using PreconditionerFactory = std::function<StepPreconditioner(double shift, double weight)>;

/// Makes the chosen kind; without a choice, the kind that should be fastest for each step size.
PreconditionerFactory preconditioners(const WaveEquation& equation, std::optional<Preconditioner> choice);

/// Fast diagonalisation, for a box on one rank: exact if c is constant.
PreconditionerFactory diagonalisation(const WaveEquation& equation, double squared_speed);

/// A banded Cholesky factorisation, for one dimension: exact.
StepPreconditioner banded_solver(const WaveEquation& equation, double shift, double weight);

/// On a box: the free nodes along an axis, and the stiffness matrix of one cell along it.
LatticeAxis free_nodes(const WaveEquation& equation, unsigned axis);
Table line_stiffness(const Space& space, unsigned axis, const Array& squared_speeds);

/// Trilinos's algebraic multigrid on the sparse matrix of Stiffness::for_each_edge, for any mesh on any ranks.
StepPreconditioner multigrid(const WaveEquation& equation, double shift, double weight);

} // namespace wavecert::fem
