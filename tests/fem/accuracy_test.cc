#include "manufactured.h"

#include <wavecert/params/parallel.h>

#include <fmt/core.h>

#include <numbers>
#include <random>

namespace wavecert::testing {
namespace {

class ShippedCase : public ::testing::TestWithParam<std::string> {};

TEST_P(ShippedCase, MatchesItsTrueValues) {
  const bool is_finitely_smooth = GetParam() == "power_2d";
  const Parameters parameters = shipped_case(GetParam());
  const auto reference = fem::solve(parameters.problem, with_tolerance(is_finitely_smooth ? 1e-6 : 1e-8));
  EXPECT_EQ(reference->summary().shortfall, "");
  const TrueValues truth = true_values(GetParam());
  const Jets found = reference->evaluate(truth.points, JetOrder::velocity);
  EXPECT_LT(largest(found.value - truth.value), is_finitely_smooth ? 1e-5 : 1e-6);
  EXPECT_LT(largest(found.time - truth.time), is_finitely_smooth ? 1e-5 : 1e-6);
  if (!parameters.exact_solution)
    return;
  for (const auto& each : {reference, fem::solve(parameters.problem, with_tolerance(1e-3))})
    EXPECT_LE(true_error(*each, *parameters.exact_solution).h1_l2, 2 * each->summary().error_estimate);
}

INSTANTIATE_TEST_SUITE_P(Reference, ShippedCase,
                         ::testing::Values("paper", "cubic_2d", "sine_gordon_1d", "initial_velocity", "cubic_3d",
                                           "power_2d", "two_modes", "klein_gordon", "breather", "disc"),
                         [](const auto& each) { return each.param; });

TEST(Estimate, CoversTheErrorOfRandomProblems) {
  std::mt19937 generator(1);
  const auto draw = [&](double lower, double upper) { return std::uniform_real_distribution(lower, upper)(generator); };
  for (unsigned trial = 0; trial < 16; ++trial) {
    const unsigned dimension = trial % 4 == 0 ? 2 : 1;
    const std::string solution = fmt::format("{}*sin({}*x{}+{}*t+1)+exp(-{}*(x-0.3-t/4)^2)", draw(0, 2), draw(1, 9),
                                             dimension == 2 ? "-2*y" : "", draw(0, 7), draw(1, 40));
    Settings settings{fmt::format("End time={}", draw(0.1, 2)), fmt::format("Damping={}", trial % 3),
                      fmt::format("Wave speed={}+x/3", draw(0.3, 2)),
                      std::array{"Nonlinearity=0", "Nonlinearity=u^3", "Nonlinearity=3*sin(u)", "Nonlinearity=-u^2",
                                 "Nonlinearity=40*u"}[trial % 5]};
    if (trial % 7 < 3)
      settings.emplace_back("Neumann boundaries=1");
    const Manufactured made(solution, unit_box(dimension) + settings, {"1"});
    const double tolerance = std::pow(10, -draw(2, dimension == 1 ? 9 : 6));
    const auto reference = fem::solve(made.problem, with_tolerance(tolerance));
    const fem::ReferenceSummary& summary = reference->summary();
    EXPECT_LE(true_error(*reference, made.exact).h1_l2, 2 * summary.error_estimate) << trial;
    EXPECT_LE(summary.error_estimate, tolerance * summary.solution_norm) << trial << ": " << summary.shortfall;
  }
}

TEST(Estimate, SeesANarrowSourceOrSaysThatItCannot) {
  const Manufactured made("exp(-((x-0.37)/0.004)^2)*t^2", unit_box(1) + Settings{"End time=0.05"});
  const auto reference = fem::solve(made.problem, with_tolerance(1e-4));
  const double norm = true_error(*reference, 0.0).h1_l2;
  EXPECT_LT(true_error(*reference, made.exact).h1_l2, 1e-4 * norm);
  EXPECT_NEAR(reference->summary().solution_norm / norm, 1, 1e-3);
  EXPECT_THAT(fem::solve(made.problem, with_resolution(4, 2, 10, 2))->summary().shortfall,
              ::testing::HasSubstr("narrowest feature"));
}

TEST(Estimate, IsZeroForTheZeroSolution) {
  const fem::ReferenceSummary summary = fem::solve(parameters_with(unit_box(2)).problem)->summary();
  EXPECT_EQ(summary.error_estimate, 0);
  EXPECT_EQ(summary.shortfall, "");
}

TEST(Estimate, StopsAtRoundingAndAtTheWorkLimit) {
  const Problem problem = shipped_case("sine_gordon_1d").problem;
  const fem::ReferenceSummary finest = fem::solve(problem, with_tolerance(1e-13))->summary();
  EXPECT_LT(finest.error_estimate, 1e-11 * finest.solution_norm);
  ReferenceOptions options = with_tolerance(1e-10);
  options.work_limit = 3e4;
  EXPECT_THAT(fem::solve(problem, options)->summary().shortfall, ::testing::HasSubstr("Work limit"));
}

/// Compares with Σ a_k(t) sin(kπx), for u_tt + damping·u_t = speed²·u_xx and the sine coefficients of u0 and u1.
void expect_fourier_series(const Settings& settings, double damping, double speed,
                           const std::function<std::pair<double, double>(double)>& coefficients, const char* cause) {
  const auto reference = fem::solve(parameters_with(unit_box(1) + settings).problem);
  const Index modes = 4000;
  const SpaceRule space = tensor_rule({line_rule(Quadrature::midpoint, modes + 1, 0, 1)});
  const LineRule time = line_rule(Quadrature::gauss, 30, 0, 1);
  Jets error = reference->evaluate_grid(space, time.points, JetOrder::velocity);
  for (Index k = 1; k <= modes; ++k) {
    const auto [start, rate] = coefficients(k);
    const std::complex<double> root =
        std::sqrt(std::complex(damping * damping / 4 - std::pow(speed * k * std::numbers::pi, 2)));
    const std::complex<double> up = -damping / 2 + root, down = -damping / 2 - root;
    const Array shape = (k * std::numbers::pi * space.coordinates.col(0)).sin();
    for (Index j = 0; j < time.points.size() && (std::abs(start) + std::abs(rate)) > 1e-14; ++j) {
      const auto first = (rate - down * start) / (2.0 * root) * std::exp(up * time.points[j]);
      const auto second = (up * start - rate) / (2.0 * root) * std::exp(down * time.points[j]);
      error.value.segment(j * space.size(), space.size()) -= (first + second).real() * shape;
      error.time.segment(j * space.size(), space.size()) -= (up * first + down * second).real() * shape;
    }
  }
  const Array weights = space_time_weights(space, time);
  const double l2 = std::sqrt((weights * error.value.square()).sum());
  const double h1_l2 = std::hypot(l2, std::sqrt((weights * error.time.square()).sum()));
  const double relative = l2 / true_error(*reference, 0.0).l2, ratio = reference->summary().error_estimate / h1_l2;
  ::testing::Test::RecordProperty("relative_l2", fmt::format("{:.2g}", relative));
  ::testing::Test::RecordProperty("estimate_over_error", fmt::format("{:.2g}", ratio));
  EXPECT_LT(relative, 1e-3);
  EXPECT_GT(ratio, 0.5);
  EXPECT_LT(ratio, 10);
  EXPECT_THAT(reference->summary().shortfall, ::testing::HasSubstr(cause));
}

TEST(RoughData, PluckedString) {
  const auto coefficients = [](double k) {
    return std::pair(4 * std::sin(k * std::numbers::pi / 2) / std::pow(k * std::numbers::pi, 2), 0.0);
  };
  expect_fourier_series({"Initial displacement=min(x,1-x)"}, 0, 1, coefficients, "kink");
}

TEST(RoughData, VelocityAtAFixedEnd) {
  const auto coefficients = [](double k) {
    return std::fmod(k, 2) == 1 ? std::pair(8 / std::pow(k * std::numbers::pi, 3), 0.0)
                                : std::pair(0.0, 4 / (k * std::numbers::pi));
  };
  expect_fourier_series({"Initial displacement=x*(1-x)", "Initial velocity=1-2*x", "Damping=18", "Wave speed=3"}, 18, 3,
                        coefficients, "initial velocity");
}

TEST(BoundaryFormulas, CountOnlyOnTheBoundary) {
  const Problem problem = shipped_case("klein_gordon").problem;
  Problem changed = problem;
  changed.boundary_value = changed.boundary_value + Formula::parse("(1-x^2)*sin(9*t)/x");
  const Points points = random_points(problem, 50);
  EXPECT_LT(largest(fem::solve(problem)->evaluate(points, JetOrder::velocity).value -
                    fem::solve(changed)->evaluate(points, JetOrder::velocity).value),
            1e-11);
}

TEST(Solve, DoesNotDependOnTheThreadCount) {
  const Problem problem = shipped_case("cubic_2d").problem;
  const Points points = random_points(problem, 50);
  const auto values = [&](unsigned threads) {
    set_thread_count(threads);
    return fem::solve(problem)->evaluate(points, JetOrder::velocity).value;
  };
  const Array alone = values(1);
  EXPECT_EQ(largest(values(0) - alone), 0);
}

auto solving(const Settings& settings) {
  return [parameters = parameters_with(settings)] { fem::solve(parameters.problem, parameters.reference); };
}

// u = 1/(0.7 − t)
TEST(Failure, BlowUpIsReportedWithItsTime) {
  const Settings settings = unit_box(1) + Settings{"Nonlinearity=-2*u^3", "Initial displacement=1/0.7",
                                                   "Initial velocity=1/0.49", "Neumann boundaries=0,1"};
  EXPECT_THAT(solving(settings),
              ::testing::ThrowsMessage<ComputationError>(::testing::ContainsRegex("blows up near t = 0.(69|7)")));
  EXPECT_THAT(solving(settings + Settings{"Reference/Time steps=10"}),
              fails_with<ComputationError>("Newton", "t = 0.", "Time steps"));
  EXPECT_NO_THROW(solving(settings + Settings{"End time=0.68", "Reference/Tolerance=1e-3"})());
}

TEST(Failure, UndefinedFormulasAreNamed) {
  EXPECT_THAT(solving(unit_box(1) + Settings{"Nonlinearity=sqrt(u)", "Initial displacement=sin(pi*x)"}),
              fails_with<ComputationError>("not finite", "t = 0.4", "Nonlinearity"));
  Problem problem = parameters_with(unit_box(1)).problem;
  problem.initial_velocity = Formula::parse("sin(x-0.5)/(x-0.5)");
  EXPECT_THAT([&] { fem::solve(problem, with_resolution(2, 2, 4, 1)); },
              fails_with<ComputationError>("Initial velocity", "x = 0.5"));
}

TEST(Failure, ImpossibleJobsAreRefusedAtOnce) {
  EXPECT_THAT(solving(unit_box(3) + Settings{"Reference/Cells=5000"}), fails_with<InputError>("GB", "Reference/Cells"));
  EXPECT_THAT(solving(unit_box(3) + Settings{"Reference/Cells=2,3"}), fails_with<InputError>("one for each axis"));
  EXPECT_THAT(solving({"Dimension=4", "Lower corner=0,0,0,0", "Upper corner=1,1,1,1"}),
              fails_with<InputError>("1 to 3 dimensions"));
}

TEST(Failure, AMonitorCanInterrupt) {
  unsigned calls = 0;
  Monitor monitor;
  monitor.interrupted = [&] { return ++calls > 3; };
  EXPECT_THROW(fem::solve(shipped_case("paper").problem, {}, monitor), Interrupted);
}

} // namespace
} // namespace wavecert::testing
