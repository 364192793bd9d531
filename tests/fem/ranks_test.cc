#include "manufactured.h"

#include <wavecert/fem/mpi.h>
#include <wavecert/params/ranks.h>

namespace wavecert::testing {
namespace {

class Ranks : public ::testing::Test {
protected:
  static void SetUpTestSuite() {
    if (is_launched_by_mpi())
      session_.emplace();
  }
  static void TearDownTestSuite() { session_.reset(); }

  void SetUp() override {
    if (!session_)
      GTEST_SKIP() << "runs under mpirun";
    ASSERT_GT(ranks().count, 1);
    // All ranks use the folder of the first.
    std::string name = folder_.path().string();
    name.resize(1000);
    std::vector<double> codes(name.size());
    if (ranks().index == 0)
      std::copy(name.begin(), name.end(), codes.begin());
    ranks().sum(codes);
    file = std::filesystem::path(std::string(codes.begin(), std::find(codes.begin(), codes.end(), 0))) / "reference.h5";
  }

  void TearDown() override { wait_for_all(); }

  static void wait_for_all() {
    double nothing = 0;
    ranks().sum({&nothing, 1});
  }

  template <class Work>
  static auto alone(const Work& work) {
    const RankScope scope({});
    return work();
  }

  /// Solved together and alone, and each loaded the other way, the reference is the same.
  void expect_agreement(const Problem& problem, const ReferenceOptions& options) const {
    const auto together = fem::solve(problem, options), single = alone([&] { return fem::solve(problem, options); });
    EXPECT_EQ(together->summary().unknowns, single->summary().unknowns);
    EXPECT_EQ(together->summary().cells, single->summary().cells);
    EXPECT_NEAR(together->summary().error_estimate / single->summary().error_estimate, 1, 1e-2);

    together->save(file);
    const auto opened_alone = alone([&] { return fem::load_reference(file, problem); });
    wait_for_all();
    if (ranks().index == 0)
      alone([&] { single->save(file); });
    wait_for_all();
    const auto opened_together = fem::load_reference(file, problem);

    const SpaceRule space =
        problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(problem.dimension(), 4));
    const Array times = Array::LinSpaced(3, 0.01, problem.end_time);
    const Jets wanted = single->evaluate_grid(space, times, JetOrder::velocity);
    for (const auto& reference : {together, opened_alone, opened_together}) {
      EXPECT_LT(largest(reference->evaluate_grid(space, times, JetOrder::velocity).time - wanted.time), 1e-8);
      EXPECT_LT(largest(reference->evaluate(space_time_points(space, times), JetOrder::velocity).value - wanted.value),
                1e-8);
      EXPECT_LT(largest(reference->flux(space, times).value - single->flux(space, times).value), 1e-7);
      EXPECT_NEAR(reference->cell_rule(2).weights.sum(), single->cell_rule(2).weights.sum(), 1e-12);
    }
  }

  std::filesystem::path file;

private:
  static inline std::optional<fem::MpiSession> session_;
  ScratchFolder folder_;
};

TEST_F(Ranks, AgreeOnTheAutomaticChoice) {
  expect_agreement(shipped_case("cubic_2d", {"Problem/End time=0.3"}).problem, with_tolerance(1e-5));
  expect_agreement(shipped_case("initial_velocity").problem, {});
}

TEST_F(Ranks, AgreeWithEveryKindOfBoundary) {
  const Manufactured made("sin(2*pi*(x+y)-t)*exp(z)",
                          unit_box(3) + Settings{"End time=0.2", "Nonlinearity=u^3", "Wave speed=1+z",
                                                 "Periodic directions=x,y", "Neumann boundaries=5"},
                          {"0", "0", "1"});
  expect_agreement(made.problem, with_resolution(3, 3, 3, 2));
}

TEST_F(Ranks, AgreeOnBallsAndMeshesWithTrilinos) {
  ReferenceOptions options = with_resolution(4, 2, 2, 2);
  options.preconditioner = Preconditioner::multigrid;
  expect_agreement(shipped_case("disc").problem, options);
  expect_agreement(Manufactured("sin(x+y-t)", test_mesh(2, "frame")).problem, options);
  // One cell leaves some ranks with none.
  options.cells = {1};
  expect_agreement(shipped_case("paper").problem, options);
}

TEST_F(Ranks, ThrowTogether) {
  Problem problem = shipped_case("cubic_2d").problem;
  const auto solving = [&] { fem::solve(problem, with_resolution(2, 4, 10, 1)); };
  const auto reference = fem::solve(problem, with_resolution(2, 4, 2, 1));
  EXPECT_THAT([&] { reference->save(file / "missing"); }, fails_with<ComputationError>("cannot write"));
  EXPECT_THAT([&] { fem::load_reference(file, problem); }, fails_with<InputError>("no such file"));

  // These two go wrong in one corner only.
  problem.source = Formula::parse("1000*sqrt(1-x-y-t)");
  EXPECT_THAT(solving, fails_with<ComputationError>("not finite", "t = "));
  problem.damping = Formula::parse("sqrt(0.7-x-y)");
  EXPECT_THAT(solving, fails_with<ComputationError>("Damping", "x = 0.375"));

  Monitor monitor;
  monitor.interrupted = [] { return ranks().index == 1; };
  EXPECT_THROW(fem::solve(shipped_case("paper").problem, {}, monitor), Interrupted);
}

} // namespace
} // namespace wavecert::testing
