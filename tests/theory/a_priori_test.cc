#include "trial.h"

#include "theory/network_norms.h"
#include "theory/sobolev_norms.h"

#include <wavecert/compare/theory.h>

#include <nlohmann/json.hpp>

#include <numbers>

namespace wavecert::testing {
namespace {

nlohmann::json theory_of(const Parameters& parameters, const compare::Inputs& inputs = {}) {
  return nlohmann::json::parse(compare::theory_json(compare::theory(parameters, inputs)));
}

TEST(Lemmas, HaveTheKnownValuesForThePapersNetwork) {
  auto json = theory_of(shipped_case("paper", {"Network/Hidden layers=80, 80"}))["theory"];
  for (const auto& [key, value] : {std::pair{"U1", 24.30}, {"U2", 52.21}, {"U3", 85.56}, {"U4", 122.60}})
    EXPECT_NEAR(json["lemma_b_2"][key]["log10"].get<double>(), value, 0.005);
  EXPECT_NEAR(json["lemma_b_3"]["U0"]["value"].get<double>(), 81, 1e-9);
  EXPECT_THAT(compare::paper::architecture_of(2, {80}, Activation::tanh, 1).activation_norms,
              ::testing::Pointwise(::testing::DoubleNear(5e-5), {1.0, 1.0, 1.0, 2.0, 4.0859}));
}

TEST(Lemmas, OverflowLeavesTheLogarithm) {
  const Parameters parameters = shipped_case("paper", {"Theory/Weight bound=1e10", "Network/Activation=silu"});
  auto json = theory_of(parameters)["theory"];
  EXPECT_TRUE(json["lemma_b_2"]["U4"]["value"].is_null());
  EXPECT_NEAR(json["lemma_b_2"]["U4"]["log10"].get<double>(), 122.60 + 480 + 12 * std::log10(1.0998 / 4.0859), 0.01);
  EXPECT_FALSE(json["lemma_b_3"].contains("U0"));
  EXPECT_THAT(compare::theory_summary(compare::theory(parameters)), ::testing::HasSubstr("U4 = 10^595.8"));
}

TEST(Lemmas, TakeTheSizesOfAModel) {
  const Parameters paper = shipped_case("paper");
  auto lemma = theory_of(paper, {.network = constrained_to(0.0, 2)})["theory"]["lemma_b_2"];
  EXPECT_EQ(lemma["L"]["value"], 2);
  EXPECT_EQ(lemma["W"]["value"], 3);
  EXPECT_FALSE(
      theory_of(paper, {.network = std::make_shared<FormulaNetwork>(0.0, 2)})["theory"]["lemma_b_2"].contains("U1"));
}

TEST(Lemmas, ConstraintsEnterByLeibnizRule) {
  using namespace compare::paper;
  pinn::Perceptron perceptron = *constrained_to(Formula::parse("1e40*x^3"), 1)->perceptron();
  perceptron.factor = Formula::parse("5*t^2*x");
  const NormBounds bounds = network_norm_bounds(perceptron, unit_interval().problem);
  EXPECT_NEAR(bounds[1].log10(), std::log10(3e40), 1e-9);
  EXPECT_NEAR(bounds[4].log10(), (6e40 + 16 * 10 * lemma_b2(architecture_of(perceptron), 4)).log10(), 1e-9);
  perceptron.offset = 0.0;
  EXPECT_NEAR(
      (network_norm_bounds(perceptron, unit_interval().problem)[2] / lemma_b2(architecture_of(perceptron), 2)).value(),
      4 * 10, 1e-9);
}

TEST(Theorem49, SizesByHand) {
  // η = 182, so N = ε^(−1/3) = 20.
  auto sizes = theory_of(shipped_case(
      "paper", {"Theory/Accuracy=1.2500001e-4", "Theory/Accuracy regularity=185"}))["theory"]["theorem_4_9"];
  EXPECT_EQ(sizes["eta"]["value"], 182);
  EXPECT_EQ(sizes["N"]["value"], 20);
  EXPECT_EQ(sizes["L"]["value"], 3);
  EXPECT_NEAR(sizes["R"]["value"].get<double>(), 20 * std::log(8000), 1e-4);
  EXPECT_EQ(sizes["second_width"]["value"], 3.0 * 17300 * 35 * 8000 * 4);
  for (const auto& [key, power] : {std::pair{"M_PDE", 3}, {"M_s", 4}, {"M_t", 2}})
    EXPECT_NEAR(sizes[key]["log10"].get<double>(), power * 183 * std::log10(20), 1e-4);

  EXPECT_THAT([] { compare::theory(shipped_case("paper", {"Theory/Accuracy regularity=182"})); },
              fails_with<InputError>("Accuracy regularity", "182"));
}

// For sin(πx) cos(πt) on the unit square, each of the n + 1 derivatives of order n has the norm πⁿ/2.
TEST(Theorem41, NormsComeFromTheExactSolutionOrTheReference) {
  using std::numbers::pi;
  Parameters parameters = unit_interval({"Initial displacement=sin(pi*x)", "Exact solution=sin(pi*x)*cos(pi*t)"});
  for (const double tolerance : {1e-6, 0.03}) {
    auto theorem = theory_of(parameters)["theory"]["theorem_4_1"];
    for (const auto& [key, value] : {std::pair{"solution_l2", 0.5},
                                     {"solution_h2", std::sqrt(1 + 2 * pi * pi + 3 * std::pow(pi, 4)) / 2},
                                     {"solution_top_seminorm", std::sqrt(6) * std::pow(pi, 5) / 2},
                                     {"solution_w2_infinity", pi * pi}})
      EXPECT_NEAR(theorem[key]["value"].get<double>(), value, tolerance * value) << key;
    parameters.exact_solution.reset();
  }
}

TEST(Theorem41, DifferencesStayInsideABall) {
  const Problem disc = shipped_case("disc").problem;
  const auto norms = compare::paper::sobolev_norms(disc, FormulaField(Formula::parse("x^2*y*t^2"), 2), 5);
  EXPECT_NEAR(norms.seminorms[5], 4 * std::sqrt(std::numbers::pi), 1e-4);
}

TEST(Theorem41, SaysWhyItHasNoBounds) {
  auto json = theory_of(unit_interval({"Initial displacement=min(x, 1 - x)"}));
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["verdict"], "ok");
  EXPECT_EQ(json["assumptions"]["A1"]["status"], "fails");
  EXPECT_EQ(json["assumptions"]["A2"]["constants"]["r"], 1);
  auto& theorem = json["theory"]["theorem_4_1"];
  EXPECT_EQ(theorem["first_width"]["value"], 3 * 3 * 15 + 9 * 4);
  EXPECT_FALSE(theorem.contains("pde"));
  EXPECT_THAT(theorem["notes"].dump(), ::testing::HasSubstr("limited smoothness"));
}

} // namespace
} // namespace wavecert::testing
