#pragma once

#include <wavecert/params/problem.h>

namespace wavecert::compare {

enum class AssumptionStatus : std::uint8_t { met, fails, unknown };

/// An assumption of the paper's existence theory. The bounds have their own, weaker ones.
struct Assumption {
  std::string key;   ///< in results.json, such as "A1"
  std::string title; ///< for people
  AssumptionStatus status = AssumptionStatus::unknown;
  std::string reason;
  std::map<std::string, double> constants = {};
};

std::vector<Assumption> check_assumptions(const Problem& problem);

const char* name(AssumptionStatus status);

} // namespace wavecert::compare
