#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/problem.h>

namespace wavecert::compare::norms {

/// For each axis, then time, how many points see the steepest neuron. Zeros if the field's weights are not known.
Array points_for_neurons(const Problem& problem, const Field& field);

} // namespace wavecert::compare::norms
