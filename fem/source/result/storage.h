#pragma once

#include "result/trajectory.h"

#include <wavecert/fem/reference.h>

namespace wavecert::fem {

/// Writes the format of docs/reference.md. Collective; rank 0 writes.
void save_reference(const std::filesystem::path& path, const Problem& problem, const Trajectory& trajectory,
                    const ReferenceSummary& summary);

} // namespace wavecert::fem
