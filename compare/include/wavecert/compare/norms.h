#pragma once

#include <wavecert/compare/bound.h>
#include <wavecert/params/field.h>
#include <wavecert/params/monitor.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare {

/// How far a quadrature was refined.
struct Settling {
  std::vector<Index> points_per_axis; ///< of the last Gauss rule: space, then time
  double change = 0;                  ///< relative, in the last refinement
  bool settled = false;
};

/// Suprema over Ω × [0,T], by sampling.
struct Suprema {
  double value = 0;    ///< |w|
  double time = 0;     ///< |w_t|
  double gradient = 0; ///< the Euclidean length of ∇w

  double c1() const { return std::max({value, time, gradient}); }
};

/// Norms of e = v − u, and of u. All are numerically evaluated, and none is squared.
struct ErrorNorms {
  double l2 = 0, h1_l2 = 0;
  double solution_l2 = 0, solution_h1_l2 = 0;
  Suprema error_suprema, solution_suprema;
  Curve at_time;     ///< (‖e(t)‖² + ‖e_t(t)‖²)^½
  Curve until_time;  ///< the norm in H¹(0,t;L²)
  Array worst_point; ///< where e² + e_t² is largest: space, then time
  Settling settling;
};

/// The L² norms of the paper's six residuals, with the problem's data subtracted, and of two more.
struct Residuals {
  double pde = 0;
  double boundary = 0, boundary_velocity = 0; ///< on the Dirichlet boundary
  double initial = 0, initial_velocity = 0, initial_gradient = 0;
  double boundary_flux = 0; ///< on the Neumann boundary
  double periodicity = 0;   ///< the jumps of v and of its flux
  Curve pde_at_time;
  Settling settling;
};

/// v_tt − div(c² ∇v) + a v_t + f(x,v) − g at `points`, from jets of the second order.
Array pde_residual(const Problem& problem, const Points& points, const Jets& jets);

/// Both refine a Gauss rule until the norms change by less than `tolerance`, or by less than `noise` in absolute
/// terms. They throw ComputationError where a field is not finite. A narrow feature shows first in the
/// `residuals`: the error's rule is then no coarser than theirs, and has not settled if it steps over a layer.
ErrorNorms measure_error(const Problem& problem, const Field& approximation, const Field& solution,
                         double tolerance = 1e-3, double noise = 0, const Monitor& monitor = {},
                         const Residuals* residuals = nullptr);
Residuals measure_residuals(const Problem& problem, const Field& approximation, double tolerance = 1e-3,
                            const Monitor& monitor = {});

} // namespace wavecert::compare
