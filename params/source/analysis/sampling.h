#pragma once

#include <wavecert/params/problem.h>

namespace wavecert {

/// A few thousand points in the closure of Ω × (0,T), or only at t = 0.
Points interior_samples(const Problem& problem, bool has_time);

/// The rules of all boundaries of one kind, with a few hundred points each.
std::vector<BoundaryRule> boundary_sample_rules(const Problem& problem, BoundaryKind kind);
Points boundary_samples(const Problem& problem, BoundaryKind kind);

/// The problem's boundary formulas with coordinates of the boundary put in, so that their values inside do not count:
/// on each face of a box, and at some points of other boundaries.
std::vector<Formula> restricted_boundary_data(const Problem& problem);

/// The largest finite |formula| at the points.
double sampled_size(const Formula& formula, const Points& points);

/// These throw InputError with a point where the formula (in x and t) fails.
void require_finite(const Formula& formula, const Points& points, const char* subject = "the formula");
void require_defined(const Formula& formula, const Problem& problem, const char* subject = "the formula");
void require_positive(const Formula& formula, const Problem& problem);

} // namespace wavecert
