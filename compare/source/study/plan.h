#pragma once

#include <wavecert/compare/study.h>

namespace wavecert::compare::studies {

/// A run that is to be done.
struct Job {
  ParameterFile file;
  Parameters parameters;
  /// All that the result depends on, and nothing else.
  std::string identity;
};

struct Plan {
  StudyOptions options;
  /// Every series, point and run, without any numbers yet. Equal runs have the same folder.
  StudyResults outline;
  std::map<std::string, Job> jobs; ///< by the run's folder
  std::vector<std::string> order;  ///< of the jobs
};

/// Checks the parameters of every run.
Plan make_plan(const ParameterFile& file);

std::string reference_identity(const Problem& problem, ReferenceOptions options);

/// A name for the file or folder that belongs to an identity.
std::string fingerprint(const std::string& identity);

} // namespace wavecert::compare::studies
