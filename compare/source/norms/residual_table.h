#pragma once

#include <wavecert/compare/norms.h>

#include <array>

namespace wavecert::compare::norms {

struct ResidualKind {
  double Residuals::*norm;
  const char* key;       ///< in results.json
  const char* condition; ///< the one that the residual measures, for people
  bool is_in_paper;
};

inline constexpr std::array<ResidualKind, 8> residual_kinds{{
    {&Residuals::pde, "pde", "the differential equation", true},
    {&Residuals::boundary, "boundary", "the boundary value", true},
    {&Residuals::boundary_velocity, "boundary_velocity", "the boundary value", true},
    {&Residuals::initial, "initial", "the initial displacement", true},
    {&Residuals::initial_velocity, "initial_velocity", "the initial velocity", true},
    {&Residuals::initial_gradient, "initial_gradient", "the initial displacement", true},
    {&Residuals::boundary_flux, "boundary_flux", "the boundary flux", false},
    {&Residuals::periodicity, "periodicity", "the periodicity", false},
}};

/// Residual norms, and for each the norm that its terms have before they cancel.
struct ScaledResiduals {
  Residuals norms, sizes;
};

ScaledResiduals measure_scaled_residuals(const Problem& problem, const Field& approximation, double tolerance,
                                         const Monitor& monitor);

/// The residual norms by one rule, without refining it. On the training points they are the paper's training errors.
Residuals residuals_on_rule(const Problem& problem, const Field& approximation, Quadrature family,
                            const std::vector<Index>& points_per_axis);

} // namespace wavecert::compare::norms
