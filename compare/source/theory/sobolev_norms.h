#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare::paper {

/// Of a function on Ω × (0,T). Entry n belongs to the partial derivatives of order n, each counted once.
struct SobolevNorms {
  Array seminorms; ///< in L²
  Array suprema;
};

/// From exact derivatives, on a Gauss rule.
SobolevNorms sobolev_norms(const Problem& problem, const Formula& formula, unsigned order);

/// A rough estimate from differences on a uniform grid, for a field that has no derivatives of high order.
/// An entry is NaN if no stencil of its order fits inside the domain.
SobolevNorms sobolev_norms(const Problem& problem, const Field& field, unsigned order);

} // namespace wavecert::compare::paper
