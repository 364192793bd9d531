#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// Writes run.json into the run's folder.
void save_run(const std::filesystem::path& folder, const std::string& identity, const StudyRun& run);

/// The stored run, without its folder and seed; nothing if it is missing, damaged or has another identity.
/// Throws InputError if a newer release wrote it.
std::optional<StudyRun> load_run(const std::filesystem::path& folder, const std::string& identity);

/// The text of the study's results.json.
std::string study_json(const StudyResults& results);

} // namespace wavecert::compare::studies
