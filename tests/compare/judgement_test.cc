#include "support.h"

#include <wavecert/compare/matchers.h>

namespace wavecert::testing {
namespace {

using compare::Status;
using compare::Verdict;

// An error of 1 ± 0.1 in a solution of norm 10.
compare::Results measured(double bound) {
  compare::Results results;
  results.error.emplace().h1_l2 = 1;
  results.error->solution_h1_l2 = 10;
  results.error->settling.settled = true;
  results.uncertainty = {0.1, "certified"};
  results.bounds = {{"theorem_4_6", "Theorem 4.6", {}}};
  results.bounds[0].bound.log10 = std::log10(bound);
  return results;
}

std::pair<Status, Verdict> judged(compare::Results results, const std::vector<compare::Gate>& gates = {}) {
  compare::judge(results, gates);
  return {results.bounds[0].bound.status, results.verdict()};
}

TEST(Judgement, ABoundIsComparedWithBothEndsOfTheEnclosure) {
  EXPECT_EQ(judged(measured(1.11)), std::pair(Status::holds, Verdict::ok));
  EXPECT_EQ(judged(measured(1.09)), std::pair(Status::inconclusive, Verdict::inconclusive));
  EXPECT_EQ(judged(measured(0.91)), std::pair(Status::inconclusive, Verdict::inconclusive));
  EXPECT_EQ(judged(measured(0.89)), std::pair(Status::violated, Verdict::failed));
}

TEST(Judgement, SoIsAGate) {
  EXPECT_EQ(judged(measured(5), {{"gate", 1.11, ""}}).second, Verdict::ok);
  EXPECT_EQ(judged(measured(5), {{"gate", 1.09, ""}}).second, Verdict::inconclusive);
  EXPECT_EQ(judged(measured(5), {{"gate", 0.91, ""}}).second, Verdict::inconclusive);
  EXPECT_EQ(judged(measured(5), {{"gate", 0.89, ""}}).second, Verdict::failed);
  EXPECT_THAT(measured(5), compare::HasErrorUnder(1.11));
  EXPECT_THAT(measured(5), ::testing::Not(compare::HasErrorUnder(1.09)));
}

TEST(Judgement, NothingHoldsOrPassesOnANaNOrAnUnsettledQuadrature) {
  const double nan = std::nan("");
  std::vector<compare::Results> doubtful(4, measured(5));
  doubtful[0].error->h1_l2 = nan;
  doubtful[1].uncertainty->value = nan;
  doubtful[2].error->settling.change = nan;
  doubtful[3].error->settling.settled = false;
  for (compare::Results& results : doubtful) {
    EXPECT_EQ(judged(results), std::pair(Status::inconclusive, Verdict::inconclusive));
    compare::judge(results, {{"gate", 100, ""}});
    EXPECT_EQ(results.checks.back().verdict, Verdict::inconclusive);
  }
  EXPECT_EQ(judged(measured(nan)).first, Status::inconclusive);
}

TEST(Judgement, AReferenceThatIsTooCoarseIsInconclusive) {
  compare::Results results = measured(100);
  results.uncertainty->value = 0.9;
  EXPECT_EQ(judged(results), std::pair(Status::holds, Verdict::inconclusive));
}

TEST(Judgement, ABoundThatNoReferenceCanCheckIsUncheckedRatherThanHeld) {
  compare::Results results = measured(1e-13);
  results.error->h1_l2 = 1e-11;
  results.uncertainty->value = 1e-6;
  EXPECT_EQ(judged(results), std::pair(Status::unchecked, Verdict::ok));
  results.uncertainty->value = 1e-12;
  EXPECT_EQ(judged(results), std::pair(Status::violated, Verdict::failed));
}

TEST(Summary, SaysPassedOnlyWithAGateAndCallsAHugeBoundUninformative) {
  compare::Results results = measured(11);
  compare::judge(results);
  EXPECT_THAT(compare::summary(results), ::testing::StartsWith("The error is between 9.000e-01 and 1.10"));
  EXPECT_THAT(compare::summary(results), ::testing::HasSubstr("holds, but uninformative"));
  EXPECT_THAT(compare::summary(results), ::testing::Not(::testing::HasSubstr("assed")));
  compare::judge(results, {{"gate_max_error", 2, ""}});
  EXPECT_THAT(compare::summary(results), ::testing::HasSubstr("Passed"));
}

} // namespace
} // namespace wavecert::testing
