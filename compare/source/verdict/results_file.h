#pragma once

#include <wavecert/compare/results.h>

namespace wavecert::compare {

/// The H¹(0,T;L²) error in an earlier results.json. Throws InputError if the file is damaged, holds no conclusive
/// error or belongs to another problem.
double baseline_error(const std::filesystem::path& file, const Problem& problem);

} // namespace wavecert::compare
