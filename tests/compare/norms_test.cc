#include "support.h"

#include <wavecert/compare/norms.h>

#include <fmt/core.h>

#include <numbers>

namespace wavecert::testing {
namespace {

using std::numbers::pi;

FormulaField closed_form(const std::string& text, unsigned dimension) {
  return {Formula::parse(text, {dimension}), dimension};
}

TEST(ErrorNorms, MatchAClosedForm) {
  const Problem problem = parameters_with({"Dimension=2", "Upper corner=2, 1", "End time=3"}).problem;
  const auto error = compare::measure_error(problem, closed_form("1 + t*x*sin(pi*y)", 2), closed_form("1", 2));
  EXPECT_TRUE(error.settling.settled);
  EXPECT_NEAR(error.l2, std::sqrt(12), 1e-12);
  EXPECT_NEAR(error.h1_l2, 4, 1e-12);
  EXPECT_NEAR(error.solution_h1_l2, std::sqrt(6), 1e-12);
  EXPECT_NEAR(error.error_suprema.value, 6, 0.02);
  EXPECT_NEAR(error.error_suprema.time, 2, 0.01);
  EXPECT_NEAR(error.error_suprema.gradient, 6 * pi, 0.02);
  EXPECT_LT((error.worst_point - Eigen::Array3d(2, 0.5, 3)).abs().maxCoeff(), 0.05);
  const Array times = error.at_time.times;
  EXPECT_LT((error.at_time.values - (4.0 / 3 * (1 + times.square())).sqrt()).abs().maxCoeff(), 1e-12);
  EXPECT_LT((error.until_time.values - (4.0 / 3 * (times + times.cube() / 3)).sqrt()).abs().maxCoeff(), 0.01);
}

TEST(ErrorNorms, AreRightForFrequenciesThatACoarseRuleAliases) {
  const Problem problem = parameters_with({}).problem;
  for (const int k : {16, 64, 142, 213, 500}) {
    const auto error =
        compare::measure_error(problem, closed_form(fmt::format("sin({}*pi*x)", k), 1), closed_form("0", 1));
    EXPECT_TRUE(error.settling.settled);
    EXPECT_NEAR(error.l2, std::sqrt(0.5), 1e-3) << k;
  }
}

TEST(ErrorNorms, SayWhereAFieldIsNotFinite) {
  EXPECT_THAT(
      [] { compare::measure_error(parameters_with({}).problem, closed_form("sqrt(0.5 - t)", 1), closed_form("0", 1)); },
      fails_with<ComputationError>("the network is not finite", "t = 0.5"));
}

TEST(Residuals, MatchNormsWorkedOutByHand) {
  const Problem problem =
      parameters_with({"Wave speed=sqrt(1 + x)", "Damping=3", "Nonlinearity=u^2", "Source=x^2*(1 + t)^2",
                       "Initial displacement=3*x", "Initial velocity=2", "Boundary value=t"})
          .problem;
  // R = −(1 + t) + 3x for v = x (1 + t).
  const auto residuals = compare::measure_residuals(problem, closed_form("x*(1 + t)", 1));
  EXPECT_NEAR(residuals.pde, std::sqrt(10.0 / 12), 1e-12);
  EXPECT_NEAR(residuals.boundary, std::sqrt(1.0 / 3 + 1), 1e-12);
  EXPECT_NEAR(residuals.boundary_velocity, 1, 1e-12);
  EXPECT_NEAR(residuals.initial, std::sqrt(4.0 / 3), 1e-12);
  EXPECT_NEAR(residuals.initial_velocity, std::sqrt(7.0 / 3), 1e-12);
  EXPECT_NEAR(residuals.initial_gradient, 2, 1e-12);
}

TEST(Residuals, CoverNeumannAndPeriodicSides) {
  const Problem problem = parameters_with({"Dimension=2", "Wave speed=2", "Periodic directions=y",
                                           "Neumann boundaries=0, 1", "Boundary flux=1"})
                              .problem;
  const auto residuals = compare::measure_residuals(problem, closed_form("x + y^2", 2));
  EXPECT_NEAR(residuals.boundary_flux, std::sqrt(25 + 9), 1e-12);
  EXPECT_NEAR(residuals.periodicity, std::sqrt(1 + 64), 1e-12);
  EXPECT_EQ(residuals.boundary, 0);
}

TEST(Residuals, SeeASourceThatIsNarrowerThanTheFirstRule) {
  const auto residuals =
      compare::measure_residuals(parameters_with({"Source=exp(-1e7*(x - 0.3137)^2)"}).problem, closed_form("0", 1));
  EXPECT_TRUE(residuals.settling.settled);
  EXPECT_NEAR(residuals.pde / std::pow(pi / 2e7, 0.25), 1, 1e-3);
}

} // namespace
} // namespace wavecert::testing
