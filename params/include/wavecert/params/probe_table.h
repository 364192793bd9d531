#pragma once

#include <wavecert/params/problem.h>

#include <filesystem>

namespace wavecert {

/// The points of a table whose header names the columns x, y, z and t, in any order. Throws InputError with the row
/// for one that cannot be read, or that lies outside Ω × [0,T].
Points read_probe_table(const std::filesystem::path& file, const Problem& problem);

/// CSV text with the coordinate columns, then the named ones. Numbers read back to the same doubles.
std::string probe_table_text(const Points& points, const std::vector<std::pair<std::string, Array>>& columns);

} // namespace wavecert
