#include "manufactured.h"

#include "energy/error_equation.h"
#include "energy/rigorous/enclosure.h"
#include "energy/rigorous/functions.h"

#include <random>

namespace wavecert::testing::rigorous {
namespace {

using namespace compare::energy;
using compare::Evidence;
using ::testing::HasSubstr;

/// The coordinate that runs over center ± radius.
TaylorModel coordinate(const Monomials& monomials, unsigned variable, double center, double radius) {
  return {monomials, variable, std::array<Interval, 2>{center, radius}};
}

/// `solution` plus `size` times a random network.
pinn::Perceptron perturbed(const Formula& solution, unsigned dimension, double size) {
  std::mt19937 generator(dimension);
  const auto random = [&](Index rows, Index columns) {
    Eigen::MatrixXd matrix(rows, columns);
    std::generate_n(matrix.data(), matrix.size(), [&] { return std::uniform_real_distribution(-1.0, 1.0)(generator); });
    return matrix;
  };
  return {{{random(4, dimension + 1), random(4, 1), Activation::tanh},
           {random(3, 4), random(3, 1), Activation::sin},
           {random(1, 3), random(1, 1), std::nullopt}},
          solution,
          size};
}

TEST(TaylorModel, EnclosesEveryFunctionAndItsDerivatives) {
  // A low order makes the remainders matter, and a high one the rounding.
  for (const auto& [order, width] : {std::pair{2U, 30.0}, {4U, 10.0}, {24U, 1e-5}}) {
    const Monomials monomials(2, order);
    const std::array inputs = {coordinate(monomials, 0, 0.5, 0.0625), coordinate(monomials, 1, 0.25, 0.03125)};
    for (const char* text :
         {"sqrt(x + t)*exp(x*t)", "log(x)/(t - 2)", "sin(5*x)*cos(7*t)", "tan(x + t)", "asin(x*t) - 2*acos(x - t)",
          "atan(3*x*t)", "sinh(x - t)*cosh(3*x)", "tanh(4*x - 7*t)", "asinh(2*x + t)", "erf(x + t)", "(t - x - 1)^(-3)",
          "abs(t - x)^1.5*(t - x)", "abs(t - x)*sign(x)", "-(x - 2*t)^5"}) {
      TaylorModel model = FormulaModel(formula(text))(inputs);
      Formula exact = formula(text);
      for (const unsigned variable : {0U, 1U, 0U}) {
        for (const bool is_upper : {false, true}) {
          const Points corner = Eigen::Array<double, 1, 2>(is_upper ? 0.5625 : 0.4375, 0.28125);
          const Interval range = model.on_face(0, is_upper).on_face(1, true).range();
          EXPECT_TRUE(range.contains(exact.evaluate(corner)[0])) << text << " at order " << order;
          EXPECT_LT(range.width(), width) << text << " at order " << order;
        }
        model = model.derivative(variable);
        exact = exact.derivative(column_variable(variable, 1)) * (variable == 0 ? 0.0625 : 0.03125);
      }
    }
  }
}

TEST(TaylorModel, KeepsWhatRoundingLoses) {
  const Monomials monomials(2, 4);
  const TaylorModel large(monomials, 1e20), x = coordinate(monomials, 0, 1, 1);
  EXPECT_TRUE(((large + x) - large).on_face(0, true).range().contains(2));
  const TaylorModel near_one(monomials, 1 + 0x1p-30);
  EXPECT_TRUE((near_one * near_one - TaylorModel(monomials, 1 + 0x1p-29)).range().contains(0x1p-60));
}

TEST(TaylorModel, BoundsNoDerivativeAtAKink) {
  const Monomials monomials(2, 4);
  const std::array inputs = {coordinate(monomials, 0, 0, 1), coordinate(monomials, 1, 0, 1)};
  const TaylorModel model = FormulaModel(formula("abs(x)"))(inputs);
  EXPECT_THAT(model.root_mean_square(), between(std::sqrt(1.0 / 3), 1.01));
  EXPECT_FALSE(std::isfinite(model.derivative(0).root_mean_square()));
  EXPECT_NEAR((inputs[0] * inputs[1]).root_mean_square(), 1.0 / 3, 1e-12);
}

TEST(RigorousBound, EnclosesWhatQuadratureMeasures) {
  Problem problem = cube_problem(2, 1, 0.5);
  problem.neumann_boundaries = {0};
  problem.periodic_directions = {1};
  problem.wave_speed = formula("1 + x/100");
  problem.damping = formula("x");
  problem.nonlinearity = formula("u^3");
  const Formula solution = formula("sin(x - t)");
  problem = solved_by(problem, solution);
  const pinn::Perceptron perceptron = perturbed(solution, 2, 1e-2);
  const auto network = pinn::make_network(perceptron);
  // Of too low a degree to cancel much, so that every norm stays well above the remainders.
  const Correction correction = fit_correction(problem, *network, {{3, 3}, 2, 3}, {});

  const History enclosed =
      enclose_history(problem, Constants(problem), perceptron, &correction, {6, 6, 4}, {}).value_or(History{});
  Rule rule = make_rule(problem, {{12, 12}, 4, 6}).value_or(Rule{});
  const History measured =
      Sampler(problem, {*network, nullptr, &correction}, std::move(rule.space)).measure(rule.time, {}).history;
  ASSERT_EQ(enclosed.steps.size(), 4U);
  EXPECT_THAT(enclosed.initial_energy / measured.initial_energy, between(1, 1.02));
  EXPECT_THAT(enclosed.initial_value / measured.initial_value, between(1, 1.01));
  for (unsigned k = 0; k < 4; ++k) {
    const Step& step = enclosed.steps[k];
    const std::span nodes(&measured.steps[6 * k], 6);
    for (const auto member : {&Step::residual, &Step::gap_rate, &Step::distance}) {
      double square = 0;
      for (const Step& node : nodes)
        square += node.width / step.width * node.*member * node.*member;
      EXPECT_THAT(step.*member / std::sqrt(square), between(1, 1.02));
    }
    for (const Step& node : nodes) {
      EXPECT_GE(step.gap, node.gap);
      EXPECT_TRUE(step.slopes.contains(node.slopes.lower) && step.slopes.contains(node.slopes.upper));
    }
  }
}

TEST(RigorousBound, IsCloseAboveTheTrueError) {
  for (const char* name : {"paper", "klein_gordon"}) {
    const Parameters shipped = shipped_case(name, {"Problem/End time=0.5"});
    const Formula solution = shipped.exact_solution.value_or(0.0);
    const unsigned dimension = shipped.problem.dimension();
    const auto network = pinn::make_network(perturbed(solution, dimension, 1e-6));
    const compare::Bound bound = compare::energy_bound(shipped.problem, *network, {.rigorous = true});
    EXPECT_EQ(bound.evidence, Evidence::rigorous) << bound.reason;
    EXPECT_THAT(value_of(bound) / distance(shipped.problem, *network, FormulaField(solution, dimension)),
                between(1, 3));
  }
}

TEST(RigorousBound, RefusesAMismatchAmongTheDataBeyondRounding) {
  const auto enclose_with = [](const std::string& displacement) {
    Problem problem = cube_problem(1);
    problem.initial_displacement = formula(displacement);
    const pinn::Perceptron perceptron = perturbed(formula("sin(pi*x)*cos(pi*t)"), 1, 1e-6);
    return enclose_history(problem, Constants(problem), perceptron, nullptr, {8, 8}, {});
  };
  EXPECT_TRUE(enclose_with("sin(pi*x)"));
  EXPECT_THAT([&] { enclose_with("sin(pi*x) + 5e-10"); }, fails_with<NoCertificate>("meet the boundary data"));
}

TEST(RigorousBound, SaysWhyItCannotApply) {
  const auto reason = [](const Problem& problem, const pinn::Network& network) {
    const compare::Bound bound = compare::energy_bound(problem, network, {.rigorous = true});
    EXPECT_TRUE(bound.log10);
    EXPECT_NE(bound.evidence, Evidence::rigorous);
    return bound.reason;
  };
  EXPECT_THAT(reason(cube_problem(1), FormulaNetwork(formula("t*x"), 1)), HasSubstr("needs the weights"));
  Problem problem = shipped_case("disc").problem;
  const Formula solution = shipped_case("disc").exact_solution.value_or(0.0);
  EXPECT_THAT(reason(problem, *pinn::make_network(perturbed(solution, 2, 1e-6))), HasSubstr("only boxes"));
  problem = cube_problem(2);
  problem.nonlinearity = formula("exp(u) - 1");
  EXPECT_THAT(reason(solved_by(problem, 1.0), *pinn::make_network(perturbed(1.0, 2, 1e-6))),
              HasSubstr("cannot be proved"));
}

} // namespace
} // namespace wavecert::testing::rigorous
