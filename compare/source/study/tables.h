#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// Writes table.csv, runs.csv and seconds.csv.
void write_tables(const StudyResults& results, const std::filesystem::path& folder);

} // namespace wavecert::compare::studies
