#pragma once

#include "theory/patch.h"

#include <wavecert/params/field.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare::paper {

/// The residuals that enter the theorems. On periodic sides, the last two are the jumps of v_t and of the flux.
enum Residual : std::uint8_t { initial_velocity, pde, initial_gradient, boundary_velocity, initial, boundary_flux };

/// In this order they have the constants C₁ to C₅ of (C.6); the flux, which the paper does not have, gets C₆.
constexpr std::array all_residuals{initial_velocity, pde, initial_gradient, boundary_velocity, initial, boundary_flux};

template <class Value>
using PerResidual = std::array<Value, all_residuals.size()>;

constexpr PerResidual<const char*> residual_names{"initial_velocity",  "pde",     "initial_gradient",
                                                  "boundary_velocity", "initial", "boundary_flux"};

constexpr bool is_on_boundary(Residual residual) {
  return residual == boundary_velocity || residual == boundary_flux;
}

/// The square of each residual of `field`, on a box. The result refers to both arguments.
PerResidual<Patches> squared_residuals(const Problem& problem, const Field& field);

/// The squared jumps of v_t (for boundary_velocity) or of the flux across the periodic directions.
Patches squared_periodic_jumps(const Problem& problem, const Field& field, Residual residual);

/// `formula` on a face of a box: it no longer depends on the normal coordinate.
Formula on_face(const Formula& formula, const Problem& problem, unsigned face);

} // namespace wavecert::compare::paper
