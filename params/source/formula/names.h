#pragma once

#include <wavecert/params/formula.h>

namespace wavecert {

/// What a name in a formula stands for. Both throw InputError with the cause and the fix.
Formula named_value(const std::string& name, const FormulaScope& scope);
Formula named_function(const std::string& name, const std::vector<Formula>& arguments);

/// Whether a constant of this name would hide a variable.
bool is_variable_name(const std::string& name);

/// 1 where a > 0, 0 where a < 0, and 1/2 between.
Formula unit_step(const Formula& a);

} // namespace wavecert
