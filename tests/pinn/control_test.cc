// Stopping, checkpoints, threads and ranks.
#include "fixtures.h"
#include "training/loss.h"

#include <wavecert/params/files.h>
#include <wavecert/params/parallel.h>
#include <wavecert/params/ranks.h>

namespace wavecert::testing {
namespace {

Parameters tiny_case(std::vector<std::string> overrides = {}) {
  overrides.insert(overrides.begin(),
                   {"Network/Hidden layers=3", "Training/Points per axis=6", "Training/Iterations=3"});
  return shipped_case("sine_gordon_1d", overrides);
}

TEST(Training, DependsOnTheSeedAndNotOnTheThreads) {
  Parameters parameters = shipped_case("cubic_2d", {"Training/Iterations=4"});
  const auto first = fingerprint(parameters.problem, train_with(parameters));
  EXPECT_EQ(fingerprint(parameters.problem, train_with(parameters)), first);
  set_thread_count(1);
  EXPECT_EQ(fingerprint(parameters.problem, train_with(parameters)), first);
  set_thread_count(0);
  parameters.training.seed = 1;
  EXPECT_NE(fingerprint(parameters.problem, train_with(parameters)), first);
}

TEST(Training, NamesTheLimitThatEndedIt) {
  const auto reason = [](const char* limit) {
    return train_with(shipped_case("cubic_2d", {limit})).summary.stop_reason;
  };
  EXPECT_EQ(reason("Training/Iterations=2"), "the iteration limit was reached");
  EXPECT_EQ(reason("Training/Work limit=0.001"), "the work limit was reached");
  EXPECT_EQ(reason("Training/Time limit=0"), "the time limit was reached");
  EXPECT_EQ(reason("Training/Tolerance=0.1"), "the residual met the tolerance");
  EXPECT_EQ(train_with(tiny_case({"Training/Iterations=auto"})).summary.stop_reason, "the residual stopped falling");
  EXPECT_THAT(train_with(shipped_case("two_modes", {"Training/Iterations=1"})).summary.stop_reason,
              ::testing::HasSubstr("before training had gone past t ="));
}

TEST(Training, SeesOverfittingOnUnseenPoints) {
  const pinn::TrainingSummary summary =
      train_with(shipped_case("cubic_2d", {"Training/Points per axis=4", "Training/Iterations=20"})).summary;
  EXPECT_GT(summary.history.back().unseen_residual, 100 * summary.history.back().residual);
  EXPECT_NE(summary.stop_reason, "the residual met the tolerance");
}

TEST(Training, RefusesWhatItCannotDo) {
  EXPECT_THAT([] { train_with(shipped_case("paper", {"Network/Hidden layers=400,400"})); },
              fails_with<InputError>("parameters", "lbfgs"));
  EXPECT_THAT([] { train_with(shipped_case("cubic_3d", {"Training/Points per axis=100000"})); },
              fails_with<InputError>("memory", "Points per axis"));
  Parameters parameters = tiny_case();
  parameters.problem.nonlinearity = Formula::parse("sqrt(u-1)");
  EXPECT_THAT([&] { train_with(parameters); }, fails_with<ComputationError>("not finite", "nonlinearity"));
  parameters = tiny_case();
  parameters.problem.source = Formula::parse("log(t-1)");
  EXPECT_THAT([&] { train_with(parameters); }, fails_with<InputError>("the equation", "t = "));
}

TEST(Ranks, HoldSharesThatAddUpToTheWhole) {
  namespace fitting = pinn::fitting;
  const Problem problem = shipped_case("cubic_2d").problem;
  const auto layers = random_perceptron_layers(2, {5}, Activation::tanh, 0);
  const pinn::Architecture architecture(layers);
  // Each rank's sum is left undone here, so that the shares show.
  const auto share = [&](Ranks ranks) {
    const RankScope scope(std::move(ranks));
    fitting::Loss loss(
        architecture, {}, problem.nonlinearity,
        fitting::make_residuals(problem, fitting::estimate_scales(problem), {}, {}, {Quadrature::gauss, {2, 1, 50}}));
    Eigen::MatrixXd gram;
    pinn::Vector gradient;
    loss.normal_equations(architecture.flatten(layers), gram, gradient);
    return gradient;
  };
  EXPECT_TRUE((share({0, 3}) + share({1, 3}) + share({2, 3})).isApprox(share({}), 1e-13));
}

TEST(Ranks, FollowAnInterruptOfAnotherRankAndLeaveWritingToTheFirst) {
  const ScratchFolder folder;
  // Here the other rank answers the first vote, which is on interrupting, with yes.
  bool has_reported = false;
  const RankScope scope({1, 2, [&](std::span<double> values) { values[0] += std::exchange(has_reported, false); }});
  const Monitor monitor{[&](std::string_view) { has_reported = true; }};
  EXPECT_THROW(train_with(tiny_case(), {.monitor = monitor, .checkpoint = folder / "state"}), Interrupted);
  EXPECT_FALSE(std::filesystem::exists(folder / "state"));
}

TEST(Checkpoint, ResumesToTheResultOfAnUninterruptedRun) {
  const ScratchFolder folder;
  // In the first case the horizon moves and the network grows on the way.
  for (const Parameters& parameters : {shipped_case("two_modes", {"Training/Iterations=50", "Problem/End time=0.6"}),
                                       tiny_case({"Training/Optimizer=lbfgs", "Training/Iterations=70"}),
                                       tiny_case({"Training/Optimizer=adam", "Training/Iterations=30"})}) {
    const pinn::TrainedNetwork whole = train_with(parameters);
    unsigned calls = 0, interruptions = 0;
    pinn::TrainingControl control{.checkpoint = folder / "state"};
    control.monitor.interrupted = [&] { return ++calls % 8 == 0; };
    pinn::TrainedNetwork pieced;
    while (!pieced.network)
      try {
        pieced = train_with(parameters, control);
      } catch (const Interrupted&) {
        control.resume = control.checkpoint;
        ++interruptions;
      }
    EXPECT_GE(interruptions, 4);
    EXPECT_EQ(fingerprint(parameters.problem, pieced), fingerprint(parameters.problem, whole));
    EXPECT_EQ(pieced.summary.evaluations, whole.summary.evaluations);
    EXPECT_EQ(pieced.summary.history.size(), whole.summary.history.size());
  }
}

std::filesystem::path sample_checkpoint() {
  return source_path("tests/data/checkpoint_format_1.json");
}

TEST(Checkpoint, OfFormatOneStillOpens) {
  const pinn::TrainingSummary summary =
      train_with(tiny_case({"Training/Iterations=4"}), {.resume = sample_checkpoint()}).summary;
  ASSERT_EQ(summary.history.size(), 5);
  EXPECT_LT(summary.history[4].residual, summary.history[3].residual);
}

TEST(Checkpoint, IsRefusedForAnotherProblemOtherSettingsOrANewerFormat) {
  const auto resume = [](const char* change) { train_with(tiny_case({change}), {.resume = sample_checkpoint()}); };
  EXPECT_THAT([&] { resume("Problem/End time=3"); }, fails_with<InputError>("another problem"));
  EXPECT_THAT([&] { resume("Training/Seed=5"); }, fails_with<InputError>("Training/Seed"));
  const ScratchFolder folder;
  std::string text = read_bytes(sample_checkpoint(), 1 << 20);
  write_file(folder / "newer", text.replace(text.find("\"format\":1"), 10, "\"format\":2"));
  EXPECT_THAT([&] { train_with(tiny_case(), {.resume = folder / "newer"}); }, fails_with<InputError>("newer"));
}

TEST(Checkpoint, WhenDamagedIsRefusedOrUnchangedInMeaning) {
  const ScratchFolder folder;
  const Parameters parameters = tiny_case();
  const std::string text = read_bytes(sample_checkpoint(), 1 << 20);
  const auto resume = [&](const std::string& contents) {
    write_file(folder / "state", contents);
    return fingerprint(parameters.problem, train_with(parameters, {.resume = folder / "state"}));
  };
  const auto intact = resume(text);
  EXPECT_THAT([&] { resume(text.substr(0, text.size() / 2)); }, fails_with<InputError>("truncated"));
  EXPECT_THAT([&] { resume("[\"wavecert checkpoint\"," + std::string(1000000, '[')); },
              fails_with<InputError>("damaged"));
  std::mt19937 generator(1);
  unsigned refusals = 0;
  for (int draw = 0; draw < 100; ++draw) {
    std::string damaged = text;
    damaged[generator() % text.size()] = static_cast<char>(draw % 2 == 0 ? generator() : '0' + generator() % 10);
    try {
      EXPECT_EQ(resume(damaged), intact);
    } catch (const InputError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 80);
}

} // namespace
} // namespace wavecert::testing
