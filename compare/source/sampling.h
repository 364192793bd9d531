#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::compare {

/// `count` points spread evenly over the unit cube, none of them at a simple fraction.
Table scattered_points(Index count, Index dimension);

/// A lattice of about `count` points that includes the corners, then `count` scattered points.
/// An axis with lower = upper stays fixed.
Points cover_box(const Array& lower, const Array& upper, Index count);

/// The corners of the bounding box of Ω × [0,T].
Array space_time_lower(const Problem& problem);
Array space_time_upper(const Problem& problem);

/// A few thousand points of Ω × [0,T], its boundary included.
Points sample_points(const Problem& problem);

/// The largest absolute value; NaN if there is one.
double supremum(const Table& values);

/// The space variables, then `last`.
std::vector<Variable> variables_of(const Problem& problem, Variable last);

/// Entry n holds each partial derivative of order n once, except those that are plainly zero.
std::vector<std::vector<Formula>> partial_derivatives(const Formula& formula, const std::vector<Variable>& variables,
                                                      unsigned order);

/// Entry n is the Cⁿ norm of a formula in x and t, by sampling: its largest partial derivative up to order n.
Array smooth_norms(const Formula& formula, const Problem& problem, unsigned order);

} // namespace wavecert::compare
