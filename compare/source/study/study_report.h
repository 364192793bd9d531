#pragma once

#include "study/runner.h"

namespace wavecert::compare::studies {

void write_study_report(const Plan& plan, const StudyResults& results, const ParameterFile& parameters, Runner& runner,
                        const std::filesystem::path& folder);

} // namespace wavecert::compare::studies
