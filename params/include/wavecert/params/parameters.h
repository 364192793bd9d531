#pragma once

#include <wavecert/params/comparison_options.h>
#include <wavecert/params/problem.h>
#include <wavecert/params/reference_options.h>
#include <wavecert/params/study_options.h>
#include <wavecert/params/theory_options.h>
#include <wavecert/params/training_options.h>

#include <filesystem>

namespace wavecert {

/// Everything that a parameter file says.
struct Parameters {
  Problem problem;
  std::optional<Formula> exact_solution;
  ReferenceOptions reference;
  NetworkOptions network;
  TrainingOptions training;
  ComparisonOptions comparison;
  StudyOptions study;
  TheoryOptions theory;
};

/// A parameter file as text values, each with the place that it came from. Faults are InputErrors that name the place.
class ParameterFile {
public:
  struct Entry {
    std::string text;
    std::string place;            ///< such as "case.prm:7"
    std::filesystem::path folder; ///< file names in the text are relative to it
  };

  static ParameterFile read(const std::filesystem::path& file);
  static ParameterFile parse(const std::string& text, const std::filesystem::path& name = "parameters");

  /// Overrides one value, given as "Section/Key=value".
  void set(const std::string& assignment, const std::string& place = "--set");

  /// The entry for "Section/Key", spelt as declared; null if the key keeps its default.
  const Entry* find(const std::string& path) const;

  /// Reads and checks every value.
  Parameters interpret() const;

  /// Every effective value, as a file that reproduces the run.
  std::string text() const;

private:
  std::filesystem::path name_;
  std::map<std::string, Entry> entries_;
};

/// A commented parameter file with every default.
std::string parameter_template();

/// The manual's page on the parameters, in Markdown.
std::string parameter_manual();

} // namespace wavecert
