#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecert::compare::report {

/// One line of a CSV file. Cells are quoted where needed, and a spreadsheet takes none of them for a formula.
std::string csv_line(const std::vector<std::string>& cells);

/// With a space in place of each control character.
std::string one_line(std::string text);

std::string base64(std::string_view bytes);

} // namespace wavecert::compare::report
