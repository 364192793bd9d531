#pragma once

#include <wavecert/compare/judgement.h>

#include <gmock/gmock.h>

namespace wavecert::compare {

/// For GoogleTest: EXPECT_THAT(verify(parameters, inputs), HasErrorUnder(1e-3)). It judges as --max-error does, so an
/// inconclusive run does not match.
MATCHER_P(HasErrorUnder, limit, "has an H1(0,T;L2) error of at most " + ::testing::PrintToString(limit)) {
  Results judged = arg;
  judge(judged, {{"gate_max_error", static_cast<double>(limit), "the maximum error"}});
  *result_listener << "\n" << summary(judged);
  return judged.verdict() == Verdict::ok;
}

inline void PrintTo(const Results& results, std::ostream* out) {
  *out << headline(results).front();
}

} // namespace wavecert::compare
