#pragma once

#include <wavecert/params/field.h>
#include <wavecert/params/monitor.h>
#include <wavecert/params/parameters.h>

namespace wavecert::compare {

/// The exact solution as a field; null if there is none. Throws InputError if it does not solve the problem.
std::shared_ptr<const Field> checked_exact_solution(const Parameters& parameters, const Monitor& monitor);

} // namespace wavecert::compare
