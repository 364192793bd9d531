#include "shell.h"

#include <iterator>

namespace wavecert::testing {
namespace {

using Runs = Shell;
using ::testing::HasSubstr;

TEST_F(Runs, SolveWritesTheTrueValuesAtProbePointsInAnyLocale) {
  ASSERT_THAT(run("LC_ALL=de_DE.UTF-8 wavecert solve params/cases/cubic_2d.prm -o 'ma référence' "
                  "--set Reference/Tolerance=1e-8 --probe tests/data/true_values/cubic_2d.csv"),
              Exits(0, "estimated error"));
  std::string table = text("ma référence/probe.csv");
  ASSERT_THAT(table, ::testing::StartsWith("x,y,t,u,u_t\n"));
  std::replace(table.begin(), table.end(), ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  const std::vector<double> numbers(std::istream_iterator<double>(rows), {});
  const TrueValues truth = true_values("cubic_2d");
  ASSERT_EQ(std::ssize(numbers), 5 * truth.value.size());
  const Table columns = Eigen::Map<const Table>(numbers.data(), 5, truth.value.size()).transpose();
  EXPECT_LT((columns.col(3) - truth.value).abs().maxCoeff(), 1e-6);
  EXPECT_LT((columns.col(4) - truth.time).abs().maxCoeff(), 1e-6);
}

TEST_F(Runs, VerifyWritesFilesThatReproduceAndGateIt) {
  const std::string quick = " --set Training/Iterations=60 --set 'Network/Hidden layers=12, 12'";
  ASSERT_THAT(run("wavecert verify params/cases/sine_gordon_1d.prm -o out --vtu" + quick),
              Exits(0, "The error is between"));
  for (const char* file : {"report.html", "reference.h5", "model.onnx", "checkpoint.bin", "solution.pvd"})
    EXPECT_TRUE(exists(std::string("out/") + file)) << file;
  const nlohmann::json first = results("out");
  EXPECT_EQ(first["format"], 1);
  EXPECT_EQ(first["training"]["iterations"], 60);

  ASSERT_THAT(run("wavecert verify out/parameters.prm -o again"), Exits(0, "No bound is violated"));
  EXPECT_EQ(results("again")["error"], first["error"]);

  const std::string stored = " --model out/model.onnx --reference out/reference.h5 --baseline out/results.json";
  EXPECT_THAT(run("wavecert verify params/cases/sine_gordon_1d.prm -o out" + stored), Exits(0, "Passed"));
  EXPECT_NEAR(results("out")["error"]["h1_l2"].get<double>() / first["error"]["h1_l2"].get<double>(), 1, 1e-3);
  EXPECT_EQ(results("out/earlier/1"), first);
  EXPECT_TRUE(exists("out/model.onnx") && exists("out/reference.h5"));

  EXPECT_THAT(run("wavecert verify out/parameters.prm --set Training/Iterations=5 --baseline out/results.json"),
              Exits(1, "over the limit"));
  for (const char* option : {"--reference out/reference.h5", "--baseline out/results.json"})
    EXPECT_THAT(run(fmt::format("wavecert verify out/parameters.prm --set Problem/Damping=1 {}", option)),
                Exits(2, "another problem"));
}

TEST_F(Runs, TheGateFailsALostInitialVelocityAndSaysWhy) {
  EXPECT_THAT(run("wavecert verify params/cases/initial_velocity.prm --max-error 0.1 --junit junit.xml "
                  "--model tests/data/models/initial_velocity_lost.onnx"),
              Exits(1, "the initial velocity is not met"));
  EXPECT_EQ(results("initial_velocity")["verdict"], "failed");
  EXPECT_THAT(text("junit.xml"), ::testing::AllOf(HasSubstr("failures=\"1\""), HasSubstr("over the limit of 0.1"),
                                                  HasSubstr("initial velocity is not met")));
}

TEST_F(Runs, ABaselineOfFormatOneOpensAndADamagedOneIsNamed) {
  const std::string command = "wavecert verify params/cases/initial_velocity.prm --model "
                              "tests/data/models/initial_velocity_lost.onnx --baseline ";
  const std::string stored = "tests/data/formats/results_1.json";
  EXPECT_THAT(run(command + stored), Exits(0, "Passed"));
  EXPECT_THAT(run("head -c 500 " + stored + " > cut.json; " + command + "cut.json"), Exits(2, "cut short"));
  EXPECT_THAT(run("echo '{\"format\": 99}' > new.json; " + command + "new.json"), Exits(2, "newer"));
}

TEST_F(Runs, ABlowUpExitsThreeAndLeavesNoEarlierVerdictInPlace) {
  const std::string command = "wavecert solve params/cases/sine_gordon_1d.prm -o out";
  ASSERT_EQ(run(command).status, 0);
  EXPECT_THAT(run(command + " --set Problem/Nonlinearity=-20*u^3"), Exits(3, "t = "));
  EXPECT_EQ(results("out")["verdict"], "inconclusive");
  EXPECT_EQ(results("out/earlier/1")["verdict"], "ok");
}

TEST_F(Runs, SigtermSavesACheckpointThatResumesToTheSameNetwork) {
  const std::string command = "wavecert train params/cases/sine_gordon_1d.prm --set Training/Optimizer=adam "
                              "--set Training/Iterations=1000 --set 'Training/Points per axis=30' -o ";
  ASSERT_EQ(run(command + "whole").status, 0);
  // The first line of progress shows that training has begun.
  ASSERT_THAT(run(command + "cut 2>progress & until [ -s progress ]; do sleep 0.01; done; kill $!; wait $!; s=$?; "
                            "cat progress; exit $s"),
              Exits(3, "--resume"));
  ASSERT_EQ(run(command + "cut --resume").status, 0);
  EXPECT_TRUE(text("cut/model.onnx") == text("whole/model.onnx"));
}

TEST_F(Runs, RanksAgreeAndSayEverythingOnce) {
  const std::string verify = "wavecert verify params/cases/paper.prm --set Training/Iterations=6 --threads 1 -o ";
  const auto on_ranks = [](int count) {
    return fmt::format("timeout 200 mpirun --allow-run-as-root --oversubscribe -n {} ", count);
  };
  ASSERT_THAT(run(verify + "alone"), Exits(0, "The error is between"));
  for (const int count : {2, 3}) {
    const Finished shared = run(on_ranks(count) + verify + "shared");
    ASSERT_THAT(shared, Exits(0, "The error is between"));
    EXPECT_EQ(shared.out.find("The error is between"), shared.out.rfind("The error is between"));
    EXPECT_NEAR(results("shared")["error"]["h1_l2"].get<double>() / results("alone")["error"]["h1_l2"].get<double>(), 1,
                1e-3);
  }
  for (const char* mistake : {"x --set Problem/Dampin=1", "params/cases/paper.prm/x"}) {
    const Finished refused = run(on_ranks(2) + verify + mistake);
    EXPECT_THAT(refused, Exits(2, "wavecert: "));
    EXPECT_EQ(refused.errors.find("wavecert: "), refused.errors.rfind("wavecert: "));
  }
}

TEST_F(Runs, TheReadmesCommandEnclosesTheErrorAndEveryBoundHolds) {
  const std::string page = read_text(source_path("README.md"), 1 << 20), prefix = "./dev run";
  const std::size_t begin = page.find(prefix) + prefix.size();
  ASSERT_THAT(run("wavecert" + page.substr(begin, page.find('\n', begin) - begin)), Exits(0, "The error is between"));
  const auto found = results("cubic_2d");
  EXPECT_LT(found["enclosure"]["upper"], 1e-3);
  EXPECT_LT(found["enclosure"]["upper"], 1.02 * found["enclosure"]["lower"].get<double>());
  EXPECT_LT(found["bounds"]["energy"]["ratio"], 10);
  for (const char* bound : {"energy", "theorem_4_6", "theorem_4_8", "theorem_4_8_measured"})
    EXPECT_EQ(found["bounds"][bound]["status"], "holds") << bound;
}

TEST_F(Runs, AStudyKeepsTheResultsThatItReplaces) {
  ASSERT_EQ(run("wavecert solve params/cases/sine_gordon_1d.prm -o out").status, 0);
  const std::string solved = text("out/results.json");
  EXPECT_THAT(run("wavecert study params/cases/sine_gordon_1d.prm -o out --set Study/Command=solve "
                  "--set 'Study/Sweep=Reference/Tolerance = 1e-2; 1e-3'"),
              Exits(0, "earlier/1"));
  EXPECT_EQ(text("out/earlier/1/results.json"), solved);
  EXPECT_THAT(text("out/runs.csv"), ::testing::HasSubstr("ok"));
}

TEST_F(Runs, AFailedWriteIsNamedAndEarlierResultsStay) {
  const std::string command = "wavecert solve params/cases/sine_gordon_1d.prm -o out";
  ASSERT_EQ(run(command).status, 0);
  for (const int blocks : {1, 10, 20})
    EXPECT_THAT(run(fmt::format("ulimit -f {}; {} -q", blocks, command)), Exits(3, "free space"));
  EXPECT_THAT(run(command + " --reference out/reference.h5"), Exits(0, "estimated error"));
  EXPECT_EQ(results("out")["input_files"]["reference"], "out/reference.h5");
  EXPECT_THAT(run("wavecert template > /dev/full"), Exits(3, "free space"));
}

TEST_F(Runs, AJobOverAMemoryCapIsRefused) {
  EXPECT_THAT(run("ulimit -v 4000000; timeout 60 wavecert solve params/cases/cubic_3d.prm --threads 1 "
                  "--set Reference/Cells=26 --set Reference/Degree=6"),
              Exits(2, "Lower Reference/Cells"));
}

TEST_F(Runs, TheoryChecksTheAssumptions) {
  ASSERT_EQ(run("wavecert theory params/cases/cubic_2d.prm").status, 0);
  EXPECT_EQ(results("cubic_2d")["assumptions"]["A2"]["status"], "met");
  EXPECT_EQ(results("cubic_2d")["assumptions"]["A2"]["constants"]["r"], 2);
}

} // namespace
} // namespace wavecert::testing
