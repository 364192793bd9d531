#pragma once

#include "formula_network.h"
#include "support.h"

#include <wavecert/compare/judgement.h>
#include <wavecert/compare/report.h>
#include <wavecert/params/files.h>

#include <sstream>

namespace wavecert::compare::report_tests {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using namespace wavecert::testing;

inline std::string contents(const std::filesystem::path& file) {
  return read_bytes(file, 1 << 28);
}

inline std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

/// Results whose network is off by exactly 0.01 t x, with a sharp bound, a huge one and one that does not apply.
inline Results made_up_results(const std::vector<std::string>& problem, const std::string& solution) {
  Results results;
  results.problem = parameters_with(problem).problem;
  const unsigned dimension = results.problem.dimension();
  results.solution = std::make_shared<FormulaNetwork>(solution, dimension);
  results.network = std::make_shared<FormulaNetwork>(solution + " + 0.01*t*x1", dimension);

  const Array times = Array::LinSpaced(5, 0, results.problem.end_time);
  ErrorNorms error;
  error.l2 = 0.002;
  error.h1_l2 = 0.004;
  error.solution_l2 = error.solution_h1_l2 = 1;
  error.at_time = error.until_time = {times, 0.004 * times};
  error.worst_point = Array::Constant(dimension + 1, 0.25);
  error.settling.settled = true;
  results.error = error;
  results.uncertainty = {0, "exact solution"};

  Bound sharp, huge;
  sharp.log10 = -2;
  sharp.log10_over_time = {times, (0.01 * times).log10()};
  sharp.shares = {{"boundary", 0.25}, {"initial_velocity", 0.75}};
  huge.log10 = 400;
  huge.log10_over_time = {times, 400 * times};
  results.bounds = {{"energy", "Energy bound", sharp},
                    {"theorem_4_6", "Theorem 4.6", Bound::not_applicable("the wave speed is not 1")},
                    {"theorem_4_8", "Theorem 4.8", huge}};
  judge(results);
  return results;
}

} // namespace wavecert::compare::report_tests
