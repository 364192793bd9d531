#include "fixtures.h"

#include "study/plan.h"
#include "study/statistics.h"
#include "study/storage.h"

#include <wavecert/params/ranks.h>

#include <csignal>

namespace wavecert::compare::report_tests {
namespace {

using ::testing::DoubleNear;
using ::testing::Optional;

/// A standing wave, with networks and references so small that a run takes a moment.
ParameterFile small_study(const std::vector<std::string>& overrides) {
  ParameterFile file = ParameterFile::parse(R"(
subsection Problem
  set Dimension            = 1
  set End time             = 0.5
  set Initial displacement = sin(pi*x)
  set Exact solution       = sin(pi*x)*cos(pi*t)
end
subsection Network
  set Hidden layers = 3
end
subsection Training
  set Points per axis = 6
  set Iterations      = 3
end)",
                                            "small.prm");
  for (const std::string& assignment : overrides)
    file.set(assignment);
  return file;
}

std::ptrdiff_t entries(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

StudyRun run_with(double error, double seconds = 1) {
  StudyRun run;
  run.completed = true;
  run.verdict = Verdict::ok;
  run.quantities["error.h1_l2"] = error;
  run.seconds["training"] = seconds;
  return run;
}

StudyPoint point_with(const std::string& value, const std::vector<StudyRun>& runs) {
  return {{value}, {}, runs, {}, {}};
}

TEST(StudyPlan, EveryShippedStudyIsValid) {
  std::map<std::string, std::size_t> runs;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("params/cases/studies")))
    if (entry.path().extension() == ".prm")
      runs[entry.path().stem()] = studies::make_plan(ParameterFile::read(entry.path())).order.size();
  EXPECT_EQ(runs["section_5"], 40U);
  EXPECT_EQ(runs["error_against_time"], 6U + 6 * 3); // solving has no seed
}

TEST(StudyPlan, ValuesMayHoldCommasAndParametersChangeTogether) {
  const studies::Plan plan = studies::make_plan(
      small_study({"Study/Sweep=network/hidden layers = 4, 4; 8, 8, 8 | Training/Iterations = 1; 2",
                   "Study/Series=Problem/Damping = min(1, x); max(1, x)", "Study/Seeds=2", "Training/Seed=7"}));
  ASSERT_EQ(plan.order.size(), 8U);
  const studies::Job& last = plan.jobs.at(plan.outline.series.at(1).points.at(1).runs.at(1).folder);
  for (const Parameters& parameters : {last.parameters, ParameterFile::parse(last.file.text()).interpret()}) {
    EXPECT_THAT(parameters.network.hidden_layers, ::testing::ElementsAre(8, 8, 8));
    EXPECT_EQ(parameters.training.iterations, 2U);
    EXPECT_EQ(parameters.training.seed, 8U);
  }
}

TEST(StudyPlan, BadInputIsRefusedBeforeAnyWork) {
  const ScratchFolder folder;
  const auto expect = [&](const std::vector<std::string>& overrides, const char* message) {
    EXPECT_THAT([&] { study(small_study(overrides), folder.path()); }, fails_with<InputError>(message));
  };
  expect({}, "nothing to study");
  expect({"Study/Sweep=Training/Iterations = 1; 2; many"}, "'many' is not allowed");
  expect({"Study/Sweep=Training/Iteratoins = 1; 2"}, "Iterations");
  expect({"Study/Sweep=Iterations = 1; 2"}, "Section/Key");
  expect({"Study/Sweep=Training/Iterations = 1;; 2"}, "empty value");
  expect({"Study/Sweep=Training/Iterations = 1; 2 | Training/Seed = 1"}, "as many");
  expect({"Study/Sweep=Training/Seed = 1; 2", "Study/Series=training/seed = 3"}, "twice");
  expect({"Study/Sweep=Study/Seeds = 1; 2"}, "cannot be varied");
  expect({"Study/Sweep=Training/Iterations = 1; 2", "Study/Command=solve"}, "no effect");
  expect({"Study/Sweep=Training/Iterations = 1;2;3;4;5;6;7;8;9;10;11", "Study/Seeds=1000"}, "at most 10000 runs");
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(StudyStatistics, GivesMeanSpreadAndOrder) {
  StudyResults results;
  results.series.emplace_back().points = {point_with("10, 10", {run_with(1), run_with(2), run_with(6)}),
                                          point_with("20, 20", {run_with(3.0 / 8), StudyRun()}),
                                          point_with("40, 40", {run_with(3.0 / 16)})};
  studies::add_statistics(results, StudyAbscissa::parameter);
  const StudySeries& series = results.series.front();
  const Statistics first = series.points[0].quantities.at("error.h1_l2");
  EXPECT_DOUBLE_EQ(first.mean, 3);
  EXPECT_THAT(first.deviation, Optional(DoubleNear(std::sqrt(7), 1e-14)));
  EXPECT_THAT(series.points[1].quantities.at("error.h1_l2").order, Optional(DoubleNear(3, 1e-12)));
  EXPECT_THAT(series.points[2].quantities.at("error.h1_l2").order, Optional(DoubleNear(1, 1e-12)));
  EXPECT_NEAR(series.orders.at("error.h1_l2"), 2, 1e-12);
  EXPECT_EQ(results.verdict, Verdict::inconclusive);
  EXPECT_THAT(study_summary(results), HasSubstr("(1 of 2)"));
}

TEST(StudyStatistics, ARaceCountsOnlyPointsAtWhichEverySeedArrived) {
  StudyResults results;
  results.series.emplace_back().points = {point_with("1", {run_with(0.05, 1), run_with(0.001, 1)}),
                                          point_with("1, 1", {run_with(1e-9, 2), StudyRun()})};
  results.series.emplace_back().points = {point_with("1", {run_with(0.009, 5)})};
  results.series[1].points[0].runs[0].verdict = Verdict::failed;
  studies::add_statistics(results, StudyAbscissa::parameter);
  EXPECT_EQ(results.series[0].points[1].abscissa, 2); // the depth, since the widths are equal
  EXPECT_EQ(results.verdict, Verdict::failed);
  const std::vector<studies::Race> races = studies::races(results);
  ASSERT_EQ(races.size(), 1U);
  EXPECT_DOUBLE_EQ(races[0].error, 0.01);
  EXPECT_THAT(races[0].seconds, ::testing::ElementsAre(std::nullopt, 5));
  EXPECT_EQ(races[0].fastest, 1U);
}

TEST(Study, ObservesTheOrdersOfPlainAndExtrapolatedNewmark) {
  const ScratchFolder folder;
  const StudyResults results = study(
      small_study({"Study/Command=solve", "Reference/Degree=10", "Reference/Cells=3", "Study/Yardstick tolerance=1e-11",
                   "Study/Sweep=Reference/Time steps = 32; 64", "Study/Series=Reference/Extrapolation levels = 1; 2"}),
      folder.path());
  EXPECT_EQ(results.verdict, Verdict::ok);
  EXPECT_NEAR(results.series.at(0).orders.at("error.h1_l2"), 2, 0.2);
  EXPECT_NEAR(results.series.at(1).orders.at("error.h1_l2"), 4, 0.3);
  EXPECT_THAT(contents(folder / "results.json"), AllOf(HasSubstr("\"format\": 1"), HasSubstr("\"verdict\": \"ok\"")));
  EXPECT_THAT(contents(folder / "report.html"), AllOf(HasSubstr("convergence.svg"), HasSubstr("cost.svg")));
}

TEST(Study, KilledHalfWayGivesTheSameTable) {
  const ParameterFile file = small_study({"Study/Sweep=Training/Points per axis = 4; 6", "Study/Seeds=2",
                                          "Study/Abscissa=points", "Training/Constraints=soft"});
  // The dying process runs this test again from its start, so it is told which folder to use.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::optional<ScratchFolder> scratch;
  const char* inherited = std::getenv("WAVECERT_TEST_STUDY");
  const std::filesystem::path killed = inherited ? inherited : scratch.emplace().path();
  setenv("WAVECERT_TEST_STUDY", killed.c_str(), 1);
  const Monitor killer{[](std::string_view line) {
    if (line.starts_with("Run 3 of 4: "))
      std::raise(SIGKILL);
  }};
  EXPECT_EXIT(study(file, killed, killer), ::testing::KilledBySignal(SIGKILL), "");
  unsetenv("WAVECERT_TEST_STUDY");

  const ScratchFolder alone;
  EXPECT_EQ(study(file, killed).reused, 2U);
  const StudyResults results = study(file, alone.path());
  for (const char* table : {"table.csv", "runs.csv"})
    EXPECT_EQ(contents(killed / table), contents(alone / table));
  EXPECT_EQ(entries(alone / "references"), 1);
  for (const char* figure : {"convergence", "training_error", "training_points", "networks", "errors"})
    EXPECT_TRUE(exists(alone / "figures" / (std::string(figure) + ".svg"))) << figure;

  // The parts of the training error are evaluated apart from training, and must add up to its loss.
  const Quantities& quantities = results.series.at(0).points.at(0).runs.at(0).quantities;
  double total = 0;
  for (const auto& [key, value] : quantities)
    total = std::hypot(total, key.starts_with("training.residuals.") ? value : 0);
  EXPECT_NEAR(total / quantities.at("training.error"), 1, 1e-9);
}

TEST(Study, ReusesEqualRunsAndKeepsTheOthers) {
  const ScratchFolder folder;
  const auto run = [&](const std::string& degrees, const std::string& change) {
    return study(small_study({"Study/Command=solve", "Reference/Tolerance=0.1",
                              "Study/Sweep=Reference/Degree = " + degrees, change}),
                 folder.path());
  };
  run("2; 3", "Study/Title=First");
  const StudyResults second = run("3.0; 4", "Training/Iterations=9"); // neither changes a solve
  EXPECT_EQ(second.reused, 1U);
  EXPECT_EQ(run("3", "Problem/End time=0.25").reused, 0U);
  EXPECT_EQ(entries(folder / "runs"), 4);

  const std::filesystem::path record = folder / second.series.at(0).points.at(1).runs.at(0).folder / "run.json";
  write_file(record, contents(record).substr(0, 100));
  EXPECT_EQ(run("2; 4", "Study/Title=Damaged").reused, 1U);
  write_file(record, R"({"format": 2})");
  EXPECT_THAT([&] { run("2; 4", "Study/Title=Newer"); }, fails_with<InputError>("run.json", "newer"));
}

TEST(Study, AFailedRunIsShown) {
  const ScratchFolder folder;
  const StudyResults results =
      study(small_study({"Study/Command=solve", "Reference/Tolerance=1e-2",
                         "Problem/Exact solution=", "Study/Sweep=Problem/Nonlinearity = u^3; -1000*u^3"}),
            folder.path());
  EXPECT_EQ(results.verdict, Verdict::inconclusive);
  EXPECT_TRUE(results.series.at(0).points.at(0).runs.at(0).completed);
  const StudyRun& failed = results.series.at(0).points.at(1).runs.at(0);
  EXPECT_FALSE(failed.completed);
  EXPECT_THAT(study_summary(results), AllOf(HasSubstr("1 failed to complete"), HasSubstr(failed.message)));
  EXPECT_THAT(contents(folder / "table.csv"), HasSubstr("\n'-1000*u^3,1,1,"));
  EXPECT_THAT(contents(folder / "report.html"), AllOf(HasSubstr("1 of 1 failed"), Not(HasSubstr("No figures"))));
}

TEST(Study, ARankDoesOnlyItsShare) {
  const ScratchFolder folder;
  const RankScope second({1, 2});
  study(small_study({"Study/Command=solve", "Reference/Tolerance=0.1", "Study/Sweep=Reference/Degree = 2; 3; 4"}),
        folder.path());
  ASSERT_EQ(entries(folder.path()), 1);
  ASSERT_EQ(entries(folder / "runs"), 1);
  const std::filesystem::path run = *std::filesystem::directory_iterator(folder / "runs");
  EXPECT_EQ(ParameterFile::read(run / "parameters.prm").interpret().reference.degree, 3U);
}

TEST(Study, OpensARunOfFormat1) {
  const std::filesystem::path folder = source_path("tests/data/study_run");
  const StudyRun run = studies::load_run(folder, "a sample").value_or(StudyRun());
  EXPECT_EQ(run.verdict, Verdict::ok);
  EXPECT_EQ(run.quantities.at("error.h1_l2"), 0.25);
  EXPECT_EQ(run.bounds.at(0).status, "holds");
  EXPECT_FALSE(studies::load_run(folder, "another").has_value());
}

} // namespace
} // namespace wavecert::compare::report_tests
