#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare::norms {

/// A field can change abruptly between two Gauss points, where no residual sees it. Its derivatives then fail to
/// integrate to the difference of its end values. Returns the variable along which they miss by more than a residual
/// of the L² norm `pde_norm` accounts for, on `counts` Gauss points (space, then time). Only a box is checked in space.
std::optional<Variable> find_unresolved_layer(const Problem& problem, const Field& field,
                                              const std::vector<Index>& counts, double pde_norm);

/// For a field with kinks, which that test would mistake for layers: whether it moves far faster than its velocity.
bool jumps_in_time(const Problem& problem, const Field& field);

} // namespace wavecert::compare::norms
