#include "trial.h"

#include <wavecert/params/files.h>

#include <numbers>
#include <random>

#include <fmt/core.h>

namespace wavecert::testing {
namespace {

using ::testing::HasSubstr;

double value_of(const compare::Bound& bound) {
  return std::pow(10, log10_of(bound));
}

TEST(Theorems, Section5HasTheKnownConstants) {
  const Parameters paper = shipped_case("paper");
  const Formula u = paper.exact_solution.value_or(0.0);
  const Trial trial(paper.problem, FormulaNetwork(u + Formula::parse("x*t/100"), 2), u);
  const auto& constants = trial.bounds.theorem_4_8_measured.constants;
  EXPECT_NEAR(std::pow(10, constants.at("log10_amplification")), 27.01, 0.005);
  EXPECT_NEAR(constants.at("C_Omega"), 1.0 / 12, 1e-14);
  EXPECT_NEAR(constants.at("C_Q"), 3.0 / 64, 1e-14);
  EXPECT_NEAR(constants.at("C_Sigma"), 5.0 / 12, 1e-14);
  EXPECT_EQ(constants.at("M_PDE") + constants.at("M_s") + constants.at("M_t"), 18750);
  expect_not_applicable(trial.bounds.theorem_4_8, "Lemma B.2");
}

// With the printed weights 1/M the squared bound would tend to 0.004177, under the squared error.
TEST(Theorems, MidpointWeightsHoldTheMeasureOfTheSet) {
  const Problem problem =
      parameters_with({"Dimension=2", "Lower corner=0, 0", "Upper corner=2, 2", "End time=0.01", "Damping=0.1"})
          .problem;
  const Trial trial(problem, "sin(pi/sqrt(2)*t)*sin(pi*x/2)*sin(pi*y/2)/(pi/sqrt(2))", 0.0, {100, 100, 2});
  EXPECT_NEAR(std::pow(trial.error.h1_l2, 2), 0.009999, 1e-6);
  expect_all_above_the_error(trial);

  const auto& constants = trial.bounds.theorem_4_8_measured.constants;
  const double printed =
      constants.at("K") * std::pow(10, constants.at("log10_amplification")) *
      (std::pow(constants.at("E_T_initial_velocity"), 2) / 4 + std::pow(constants.at("E_T_pde"), 2) / 0.04);
  EXPECT_NEAR(printed, 0.004177, 1e-6);
}

// The printed formula gives 5.74.
TEST(Theorems, WaveSpeedScalesTheGradientTerms) {
  const Trial trial(unit_interval({"Wave speed=2", "End time=0.05"}).problem, "sin(10*pi*x)*cos(20*pi*t)");
  EXPECT_NEAR(trial.error.h1_l2, 7.03, 0.01);
  expect_all_above_the_error(trial);
  const compare::Bound& bound = trial.bounds.theorem_4_6;
  EXPECT_NEAR(value_of(bound) * std::sqrt(1 - 0.75 * bound.shares.at("initial_gradient")), 5.74, 0.01);
}

// The error grows like exp(20 t), faster than the printed factor.
TEST(Theorems, NegativeDampingEntersTheExponent) {
  const Trial trial(unit_interval({"Damping=-20", "Neumann boundaries=0, 1", "End time=2"}).problem, "exp(20*t - 40)");
  expect_all_above_the_error(trial);
  EXPECT_NEAR(trial.bounds.theorem_4_6.constants.at("C_hat"), 40, 1e-9);
}

TEST(Theorems, NonlinearityEntersTheExponent) {
  const Trial trial(unit_interval({"Nonlinearity=-400*u", "Neumann boundaries=0, 1"}).problem, "exp(20*t - 20)");
  expect_all_above_the_error(trial);
  EXPECT_NEAR(trial.bounds.theorem_4_6.constants.at("C_hat"), 400, 1e-9);
  EXPECT_THAT(trial.bounds.theorem_4_6.choices.at("C_hat"), HasSubstr("Lipschitz"));
}

// In each case one term carries the bound, and the others together fall under the error.
TEST(Theorems, NoTermCanBeDropped) {
  const std::string incoming = "exp(-100*(x - t + 0.6)^2)";
  for (const auto& [term, setting, v] : std::vector<std::array<std::string, 3>>{
           {"pde", "Damping=0", "t^2*sin(pi*x)"},
           {"initial", "Damping=0", "1"},
           {"initial_velocity", "Damping=0", "sin(pi*x)*sin(pi*t)"},
           {"initial_gradient", "End time=0.05", "sin(20*pi*x)*cos(20*pi*t)"},
           {"boundary_velocity", "Damping=0", incoming},
           {"boundary_flux", "Neumann boundaries=0, 1", incoming},
           // Periodic sides: an even wave misses only the flux, and an odd one only the velocity.
           {"boundary_flux", "Periodic directions=x", incoming + " + exp(-100*(1.6 - x - t)^2)"},
           {"boundary_velocity", "Periodic directions=x", incoming + " - exp(-100*(1.6 - x - t)^2)"}}) {
    SCOPED_TRACE(fmt::format("{}, {}", term, setting));
    const Trial trial(unit_interval({setting}).problem, v);
    expect_all_above_the_error(trial);
    for (const auto* bound : {&trial.bounds.theorem_4_6, &trial.bounds.theorem_4_8_measured}) {
      double rest = 0;
      for (const auto& [name, share] : bound->shares)
        rest += name == term || name == term + "_quadrature" ? 0 : share;
      EXPECT_LT(value_of(*bound) * std::sqrt(rest), trial.error.h1_l2);
    }
  }
}

// The residual vanishes at every point of the grid, so only the quadrature term is left.
TEST(Theorems, QuadratureTermCoversAnAliasedResidual) {
  const Trial trial(unit_interval({"Neumann boundaries=0, 1"}).problem, "1 - cos(4*pi*t)", 0.0, {4, 4});
  const compare::Bound& bound = trial.bounds.theorem_4_8_measured;
  EXPECT_NEAR(bound.shares.at("pde_quadrature"), 1, 1e-9);
  // R² = (4π)⁴ cos²(4πt), whose second derivative reaches 2 (4π)⁶.
  EXPECT_NEAR(bound.constants.at("log10_C2"), std::log10(2 * std::pow(4 * std::numbers::pi, 6) / 12), 1e-3);
  EXPECT_THAT(bound.choices.at("grid"), HasSubstr("training grid"));
  expect_all_above_the_error(trial);
}

TEST(Theorems, MeasuredNormCoversAPeakThatItsSamplesMiss) {
  const Problem problem = unit_interval().problem;
  compare::Residuals residuals;
  residuals.pde = 3;
  const auto bounds = compare::theorem_bounds({problem, FormulaNetwork(0.0, 1), residuals});
  EXPECT_NEAR(log10_of(bounds.theorem_4_8_measured), log10_of(bounds.theorem_4_6), 1e-12);
  EXPECT_THAT(bounds.theorem_4_8_measured.choices.at("norms"), HasSubstr("raised for pde"));
}

TEST(Theorems, ExactSolutionGivesAFiniteLogarithm) {
  const Trial trial(unit_interval().problem, "0");
  EXPECT_NEAR(log10_of(trial.bounds.theorem_4_6), -307.65, 0.01);
}

TEST(Theorems, WithoutASolutionTheyNeedAnExactBoundaryAndAGlobalLipschitzConstant) {
  const Problem sine = unit_interval({"Nonlinearity=4*sin(u)"}).problem;
  const auto bounds = bounds_without_solution(sine, "t^2*sin(pi*x)");
  EXPECT_NEAR(bounds.theorem_4_6.constants.at("C_hat"), 4, 1e-9);
  EXPECT_NEAR(log10_of(bounds.theorem_4_6), log10_of(Trial(sine, "t^2*sin(pi*x)").bounds.theorem_4_6), 1e-6);
  EXPECT_GT(log10_of(bounds.theorem_4_8_measured), log10_of(bounds.theorem_4_6));
  EXPECT_GT(log10_of(bounds.theorem_4_8), log10_of(bounds.theorem_4_8_measured));

  expect_not_applicable(bounds_without_solution(sine, "t^2*(sin(pi*x) + 1e-9)").theorem_4_6, "boundary");
  for (const char* f : {"Nonlinearity=u^3", "Nonlinearity=sign(u - 5)"})
    expect_not_applicable(bounds_without_solution(unit_interval({f}).problem, "t^2*sin(pi*x)").theorem_4_6,
                          "Lipschitz");
}

TEST(Theorems, KinksAndJumpsAreRefused) {
  const Problem plain = unit_interval().problem;
  const Trial relu(plain, FormulaNetwork(Formula::parse("x*t"), 1, "ReLU"));
  for (const auto* bound : {&relu.bounds.theorem_4_6, &relu.bounds.theorem_4_8, &relu.bounds.theorem_4_8_measured})
    expect_not_applicable(*bound, "ReLU");

  // The first four have no residual at all, and are no solutions.
  const auto refuses = [](const std::vector<std::string>& overrides, const std::string& v, const char* reason) {
    const Problem problem = unit_interval(overrides).problem;
    const compare::ErrorNorms error;
    expect_not_applicable(
        compare::theorem_bounds({problem, *constrained_to(Formula::parse(v), 1), {}, nullptr, &error}).theorem_4_6,
        reason);
  };
  refuses({}, "min(min(x, 1 - x), max(t - 0.1, 0))", "network");
  refuses({"Initial displacement=1"}, "1", "not classical");
  refuses({"Wave speed=2 + sign(x - 0.5)", "Initial displacement=x", "Boundary value=x"}, "x", "wave speed");
  refuses({"Initial displacement=sign(0.1 - abs(x - 0.5)) + 1"}, "0", "not classical");
  refuses({"Nonlinearity=sign(u)"}, "0", "Lipschitz");

  const Problem one_side_driven =
      parameters_with({"Dimension=2", "Lower corner=0, 0", "Upper corner=1, 1", "Boundary value=t^3*(1 - sign(x))"})
          .problem;
  expect_not_applicable(bounds_without_solution(one_side_driven, "0").theorem_4_6, "jumps at an edge");
}

// Each network collapses to nearly 0 between two Gauss points. In the first case the formula gives 1.19, for an error
// of 1.28.
TEST(Theorems, ALayerThatTheQuadratureMissesIsRefused) {
  const Problem problem = parameters_with({"Dimension=2", "Lower corner=0, 0", "Upper corner=1, 1", "End time=1",
                                           "Initial displacement=sin(pi*x)*sin(pi*y)"})
                              .problem;
  for (const auto& [layer, reason] : {std::pair{"(1 - tanh((t - 0.33)/5e-4))/2", "abruptly in t"},
                                      std::pair{"(1 - tanh((x - 0.33)/1e-6))/2", "abruptly in x"}}) {
    const FormulaNetwork network(
        Formula::parse(fmt::format("sin(pi*x)*sin(pi*y)*(cos(sqrt(2)*pi*t)*{} + t^2/1000)", layer)), 2);
    const Trial trial(problem, network, Formula::parse("sin(pi*x)*sin(pi*y)*cos(sqrt(2)*pi*t)"));
    expect_not_applicable(trial.bounds.theorem_4_6, reason);
  }
}

TEST(Theorems, OnlyTheorem48NeedsSmoothCoefficients) {
  for (const char* rough : {"Damping=abs(x - 0.3)", "Nonlinearity=abs(u)"}) {
    const Trial trial(unit_interval({rough}).problem, "t^2*sin(pi*x)");
    EXPECT_GT(value_of(trial.bounds.theorem_4_6), trial.error.h1_l2);
    expect_not_applicable(trial.bounds.theorem_4_8, "class C2");
    expect_not_applicable(trial.bounds.theorem_4_8_measured, "class C2");
  }
}

TEST(Theorems, NotANumberIsNoBound) {
  const Problem problem = unit_interval().problem;
  compare::Residuals residuals;
  residuals.initial = std::nan("");
  expect_not_applicable(compare::theorem_bounds({problem, FormulaNetwork(0.0, 1), residuals}).theorem_4_6,
                        "not finite");
  const FormulaNetwork partial(Formula::parse("x*(1 - x)*sqrt((x - 0.5)^2 + (t - 0.5)^2 - 0.01)"), 1);
  const compare::ErrorNorms error;
  expect_not_applicable(compare::theorem_bounds({problem, partial, {}, nullptr, &error}).theorem_4_8_measured,
                        "not finite");
}

TEST(Theorems, BallHasNoMidpointGrid) {
  const Parameters disc = shipped_case("disc");
  const Formula u = disc.exact_solution.value_or(0.0);
  const Trial trial(disc.problem, FormulaNetwork(u + Formula::parse("x*t/100"), 2), u);
  EXPECT_GT(value_of(trial.bounds.theorem_4_6), trial.error.h1_l2);
  expect_not_applicable(trial.bounds.theorem_4_8_measured, "only on a box");
}

TEST(Theorems, ReentrantCornerNeedsAnExactBoundary) {
  const ScratchFolder folder;
  write_file(folder / "l.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n8\n1 0 0 0\n2 1 0 0\n3 2 0 0\n4 0 1 0\n"
                               "5 1 1 0\n6 2 1 0\n7 0 2 0\n8 1 2 0\n$EndNodes\n$Elements\n3\n1 3 2 0 1 1 2 5 4\n"
                               "2 3 2 0 1 2 3 6 5\n3 3 2 0 1 4 5 8 7\n$EndElements\n");
  const Problem problem =
      parameters_with({"Dimension=2", "Domain=mesh", "Mesh file=" + (folder / "l.msh").string()}).problem;
  const Trial exact(problem, "t^2*sin(pi*x)*sin(pi*y)");
  EXPECT_GT(value_of(exact.bounds.theorem_4_6), exact.error.h1_l2);
  expect_not_applicable(Trial(problem, "t^2").bounds.theorem_4_6, "corner");
}

TEST(Theorems, HoldInFiveDimensions) {
  const Formula u = Formula::parse("cos(t + x1 - x5) + x2*x3*x4", {5});
  const Problem problem = solved_by(
      parameters_with({"Dimension=5", "Lower corner=0,0,0,0,0", "Upper corner=1,1,1,1,1", "Nonlinearity=u^2"}).problem,
      u);
  expect_all_above_the_error(Trial(problem, *constrained_to(u + Formula::parse("t*x4/100", {5}), 5), u));
}

TEST(Theorems, NoBoundFallsBelowTheErrorOnRandomProblems) {
  std::mt19937 random(1);
  const auto uniform = [&](double lower, double upper) { return lower + (upper - lower) * random() / 0x1p32; };
  const auto pick = [&](std::initializer_list<std::string> choices) {
    return choices.begin()[random() % choices.size()];
  };
  for (int draw = 0; draw < 48; ++draw) {
    const bool is_plane = draw % 8 == 7;
    const double length = std::pow(10, uniform(-1, 1)), speed = std::pow(10, uniform(-0.5, 0.7));
    const double end_time = length / speed * std::pow(10, uniform(-2, 0.3));
    const std::string s = fmt::format("(pi*x/{})", length), tau = fmt::format("(pi*t*{})", speed / length);
    const auto spell = [&](const std::string& text) {
      return fmt::format(fmt::runtime(text), fmt::arg("s", s), fmt::arg("tau", tau), fmt::arg("c", speed));
    };
    const std::vector<std::string> overrides{
        is_plane ? "Dimension=2" : "Dimension=1",
        is_plane ? "Lower corner=0, 0" : "Lower corner=0",
        fmt::format("Upper corner={}{}", length, is_plane ? ", 1" : ""),
        fmt::format("End time={}", end_time),
        "Wave speed=" + spell(pick({"{c}", "{c}", "{c}*(1 + sin(2*{s})/3)"})),
        "Damping=" + spell(pick({"0", "0", "2", "-1", "cos(2*{s})"})),
        "Nonlinearity=" + pick({"0", "0", "u^3", "-u^3", "sin(u)", "u^2", "u + u^3", "abs(u)^3*u"}),
        pick({"Source=0", "Source=0", "Neumann boundaries=1", "Periodic directions=x"})};
    const std::string solution = spell(pick({"0", "cos(2*{s} - {tau})"}));
    const std::string perturbation =
        spell(pick({"sin(4*{s})*cos(4*{tau})", "sin(2*{s})*sin(2*{tau})", "{tau}*sin({s})*sin({tau})", "1", "{tau}^2",
                    "sin({s} - {tau})", "{tau}^2*exp(-30*({s} - 1)^2)"}));
    SCOPED_TRACE(fmt::format("{}, {}, {}", ::testing::PrintToString(overrides), solution, perturbation));

    const Formula u = Formula::parse(solution);
    const Problem problem = solved_by(parameters_with(overrides).problem, u);
    const Formula v = u + std::pow(10, uniform(-5, -1)) * Formula::parse(perturbation);
    const std::vector<Index> grid(problem.dimension() + 1, 1 + random() % 16);
    expect_all_above_the_error(Trial(problem, *constrained_to(v, problem.dimension()), u, grid));
  }
}

} // namespace
} // namespace wavecert::testing
