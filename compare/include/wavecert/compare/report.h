#pragma once

#include <wavecert/compare/results.h>
#include <wavecert/params/parameters.h>

namespace wavecert::compare {

// Evaluating the reference is collective: every rank calls these functions, and only the first writes.

/// Writes report.html, and each figure with its data and its script to figures/. Without a working gnuplot the report
/// has no figures, and says why.
void write_report(const Results& results, const ParameterFile& parameters, const std::string& title,
                  const std::filesystem::path& folder);

/// Writes solution.pvd and the files in vtu/ that it lists: the reference, the network and their difference.
void write_vtu(const Results& results, const std::filesystem::path& folder);

} // namespace wavecert::compare
