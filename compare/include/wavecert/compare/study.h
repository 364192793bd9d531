#pragma once

#include <wavecert/compare/results.h>
#include <wavecert/params/parameters.h>

namespace wavecert::compare {

/// Numbers by name, such as "error.h1_l2". All are finite.
using Quantities = std::map<std::string, double>;

/// A bound in the words of results.json. Its value is among the quantities.
struct StudyBound {
  std::string key, title, status, evidence;
};

/// One value of the swept parameters, with one seed.
struct StudyRun {
  std::string folder; ///< inside the study's folder
  unsigned seed = 0;
  bool completed = false; ///< false if the computation failed
  Verdict verdict = Verdict::inconclusive;
  std::string message; ///< why the verdict is not `ok`
  std::vector<StudyBound> bounds;
  Quantities quantities;
  Quantities seconds; ///< kept apart, since only they differ when a run is repeated
};

/// A quantity over the seeds that gave it.
struct Statistics {
  unsigned count = 0;
  double mean = 0, least = 0, most = 0;
  std::optional<double> deviation; ///< the sample standard deviation
  /// p such that the mean fell as abscissa^(−p) from the point before.
  std::optional<double> order;
};

struct StudyPoint {
  std::vector<std::string> values; ///< of StudyResults::sweep_keys; empty where the command ignores the key
  std::optional<double> abscissa;  ///< absent if the values are not numbers
  std::vector<StudyRun> runs;
  std::map<std::string, Statistics> quantities, seconds;
};

/// The whole sweep, for one value of `Study/Series`.
struct StudySeries {
  std::vector<std::string> values; ///< of StudyResults::series_keys
  StudyCommand command = StudyCommand::verify;
  std::string abscissa; ///< in words
  std::vector<StudyPoint> points;
  Quantities orders; ///< fitted to all points by least squares
};

struct StudyResults {
  /// `failed` if a check of some run failed; otherwise `inconclusive` if some run was, or did not complete.
  Verdict verdict = Verdict::ok;
  std::vector<std::string> sweep_keys, series_keys;
  std::vector<StudySeries> series;
  std::size_t reused = 0; ///< runs that the folder already held
};

/// Runs `subsection Study`, and writes its tables, figures and report into `results_folder`, by default `folder`.
/// Runs that `folder` holds are reused if their effective parameters are the same, and left alone otherwise.
/// Every rank calls it, and the runs are divided over them. Ranks other than the first get only the verdict.
StudyResults study(const ParameterFile& parameters, const std::filesystem::path& folder, const Monitor& monitor = {},
                   pinn::Device device = pinn::Device::cpu, const std::filesystem::path& results_folder = {});

/// One screen, in plain words.
std::string study_summary(const StudyResults& results);

} // namespace wavecert::compare
