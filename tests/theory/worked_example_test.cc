// Every constant on one nonlinear example. The expected numbers come from worked_example.py.
#include "trial.h"

#include "theory/stated_norms.h"

#include <wavecert/compare/theory.h>

namespace wavecert::testing {
namespace {

using Numbers = std::map<std::string, double>;

Parameters worked_parameters(std::vector<std::string> overrides = {}) {
  overrides.insert(overrides.begin(), {"Dimension=2", "Lower corner=0, 0", "Upper corner=2, 1.5", "End time=0.5",
                                       "Damping=1 + x/2", "Nonlinearity=2*u^3"});
  return parameters_with(overrides);
}

const compare::TheoremBounds& worked_bounds() {
  static const Trial trial = [] {
    const Formula u = Formula::parse("cos(t)*(x*y + 1)/4");
    const auto network = pinn::make_network(
        {{{Eigen::MatrixXd{{0.6, 0.4, -1.5}, {-0.5, 0.8, 0.7}}, Eigen::Vector2d(-0.2, 0.1), Activation::tanh},
          {Eigen::MatrixXd{{0.5, -0.3}}, Eigen::VectorXd::Constant(1, 0.4), std::nullopt}}});
    return Trial(solved_by(worked_parameters().problem, u), *network, u, {8, 5, 3});
  }();
  return trial.bounds;
}

/// The tolerance is relative, also for the numbers that logarithms stand for.
void expect_numbers(const Numbers& actual, const Numbers& expected, double tolerance) {
  for (const auto& [key, value] : expected) {
    ASSERT_TRUE(actual.contains(key)) << key;
    EXPECT_NEAR(actual.at(key), value, key.starts_with("log10") ? tolerance / 2.3 : tolerance * value) << key;
  }
}

TEST(WorkedExample, Theorem46) {
  const compare::Bound& bound = worked_bounds().theorem_4_6;
  EXPECT_NEAR(log10_of(bound), 2.748698, 2e-3);
  expect_numbers(bound.constants,
                 {{"C_pw", 0.795775},
                  {"K", 1.26651},
                  {"r", 2},
                  {"kappa", 6},
                  {"C_hat", 14.2242},
                  {"sup_u", 1},
                  {"sup_e", 0.745686},
                  {"error_C1", 0.959979},
                  {"log10_amplification", 4.50012},
                  {"log10_C", 0.997281}},
                 5e-3);
  expect_numbers(bound.shares,
                 {{"initial_velocity", 0.172721},
                  {"pde", 0.137298},
                  {"initial_gradient", 0.0720438},
                  {"boundary_velocity", 0.533997},
                  {"initial", 0.0839401}},
                 5e-3);
}

TEST(WorkedExample, MidpointSums) {
  for (const auto* bound : {&worked_bounds().theorem_4_8, &worked_bounds().theorem_4_8_measured})
    expect_numbers(bound->constants,
                   {{"C_Omega", 0.7625},
                    {"C_Q", 0.274121},
                    {"C_Sigma", 1.16097},
                    {"M_t", 40},
                    {"M_PDE", 120},
                    {"M_s", 78},
                    {"E_T_initial_velocity", 1.16511},
                    {"E_T_pde", 1.04294},
                    {"E_T_initial_gradient", 0.750267},
                    {"E_T_boundary_velocity", 1.169},
                    {"E_T_initial", 0.453239}},
                   1e-5);
}

TEST(WorkedExample, Theorem48Measured) {
  const compare::Bound& bound = worked_bounds().theorem_4_8_measured;
  EXPECT_NEAR(log10_of(bound), 2.758838, 2e-3);
  expect_numbers(bound.constants,
                 {{"sup_grad_e", 0.715913},
                  {"log10_C1", -0.0249401},
                  {"log10_C2", 1.07614},
                  {"log10_C3", -0.408039},
                  {"log10_C4", 0.4479},
                  {"log10_C5", 0.375044},
                  {"log10_C", 1.01756}},
                 1e-2);
  expect_numbers(bound.shares,
                 {{"initial_velocity", 0.165115},
                  {"pde", 0.132302},
                  {"initial_gradient", 0.0684671},
                  {"boundary_velocity", 0.380881},
                  {"initial", 0.0789141},
                  {"initial_velocity_quadrature", 0.00287112},
                  {"pde_quadrature", 0.0595764},
                  {"initial_gradient_quadrature", 0.00118837},
                  {"boundary_velocity_quadrature", 0.103473},
                  {"initial_quadrature", 0.00721165}},
                 1e-2);
}

TEST(WorkedExample, Theorem48AsStated) {
  const compare::Bound& bound = worked_bounds().theorem_4_8;
  EXPECT_NEAR(log10_of(bound), 56.521399, 2e-3);
  expect_numbers(bound.constants,
                 {{"L", 2},
                  {"W", 3},
                  {"R", 1.5},
                  {"F", 20.9482},
                  {"solution_C1", 1},
                  {"log10_U1", 8.31457},
                  {"log10_U2", 19.7417},
                  {"log10_U3", 35.4974},
                  {"log10_U4", 54.416},
                  {"log10_C1", 71.7802},
                  {"log10_C2", 109.826},
                  {"log10_C3", 72.0812},
                  {"log10_C4", 35.8309},
                  {"log10_C5", 40.7683},
                  {"log10_C", 108.543}},
                 5e-3);
  expect_numbers(bound.shares,
                 {{"initial_velocity", 4.92793e-109},
                  {"pde", 3.9486e-109},
                  {"initial_gradient", 2.04343e-109},
                  {"boundary_velocity", 3.27624e-100},
                  {"initial", 2.35522e-109},
                  {"initial_velocity_quadrature", 5.47055e-39},
                  {"pde_quadrature", 1},
                  {"initial_gradient_quadrature", 1.09411e-38},
                  {"boundary_velocity_quadrature", 2.14967e-65},
                  {"initial_quadrature", 5.32279e-70}},
                 5e-3);
}

TEST(WorkedExample, BoundOverTimeRisesToTheBound) {
  const compare::Bound& bound = worked_bounds().theorem_4_6;
  const compare::Curve& curve = bound.log10_over_time;
  const Index last = curve.times.size() - 1;
  EXPECT_EQ(curve.times[last], 0.5);
  EXPECT_EQ(curve.values[last], bound.log10);
  EXPECT_TRUE((curve.values.tail(last) > curve.values.head(last)).all());
  // By hand at t = T/4, where the boundary term is half as large.
  const double exponent = 0.125 * 1.26651 * (15.2242 + 4 * std::sqrt(0.125) / 1.26651);
  EXPECT_EQ(curve.times[last / 4], 0.125);
  EXPECT_NEAR(2 * curve.values[last / 4], 0.997281 + std::log10((1 - 0.533997 / 2) * 0.125 * std::exp(exponent)), 3e-3);
}

// Beside Lemma B.2 the data's terms vanish, so they are checked with small norms in its place.
TEST(WorkedExample, TermsOfTheStatedNormsByHand) {
  using namespace compare::paper;
  const Problem problem = unit_interval({"Wave speed=1 + x", "Damping=3*x", "Source=7*t", "Initial displacement=x^3",
                                         "Initial velocity=5*x", "Boundary value=t^3 + 100*x*t", "Neumann boundaries=1",
                                         "Boundary flux=9*t"})
                              .problem;
  const auto norms = stated_c2_norms(problem, {0.0, 1.0, 2.0, 3.0, 4.0}, 10);
  EXPECT_NEAR(norms[initial].value(), 8 * (4 + 36), 1e-9);
  EXPECT_NEAR(norms[initial_velocity].value(), 8 * (9 + 25), 1e-9);
  EXPECT_NEAR(norms[initial_gradient].value(), 8 * (9 + 36), 1e-9);
  EXPECT_NEAR(norms[pde].value(), 4 * std::pow((1 + 8 * 4) * 4 + 4 * 3 * 3 + 10 * (4 + 2) + 7, 2), 1e-6);
  EXPECT_NEAR(norms[boundary_velocity].value(), 4 * std::pow(3 + 6, 2), 1e-9);
  EXPECT_NEAR(norms[boundary_flux].value(), 4 * std::pow(8 * 4 * 3 + 9, 2), 1e-6);

  const auto periodic =
      stated_c2_norms(unit_interval({"Wave speed=2", "Periodic directions=x"}).problem, {0.0, 1.0, 2.0, 3.0, 4.0}, 0);
  EXPECT_NEAR(periodic[boundary_velocity].value(), 4 * 6 * 6, 1e-9);
  EXPECT_NEAR(periodic[boundary_flux].value(), 4 * 24 * 24, 1e-9);
}

TEST(WorkedExample, Theorem41AndCorollaries) {
  const compare::TheoryResults results = compare::theory(
      worked_parameters({"Theory/Solution L2 norm=1", "Theory/Solution H2 norm=3", "Theory/Solution top seminorm=5",
                         "Theory/Solution W2 infinity norm=4", "Theory/Gagliardo Nirenberg constant=1.5"}));
  const auto numbers_of = [&](const std::string& key) {
    Numbers numbers;
    for (const compare::Quantity& quantity : results.statement(key)->quantities)
      numbers[quantity.key] = quantity.value.value_or(0);
    return numbers;
  };
  expect_numbers(numbers_of("theorem_4_1"),
                 {{"first_width", 3 * 3 * 35 + 9 * (4 + 3 + 1)},
                  {"second_width", 3 * 3 * 35 * 1000 * 12},
                  {"weight_exponent", 15},
                  {"gamma", 0.5},
                  {"C0", 239.704},
                  {"C1", 239.704},
                  {"C2", 239.704},
                  {"beta0", 8.88889},
                  {"beta1", 71.1111},
                  {"beta2", 568.889},
                  {"lambda0", 54},
                  {"lambda1", 2947.33},
                  {"lambda2", 186315},
                  {"C_tilde", 110368},
                  {"C_trace", 6.38687},
                  {"pde", 8.49945e+06},
                  {"boundary", 451.225},
                  {"initial", 451.225},
                  {"boundary_velocity", 285241},
                  {"initial_velocity", 285241},
                  {"initial_gradient", 403392}},
                 5e-6);
  expect_numbers(numbers_of("corollary_4_2"), {{"bound", 9474223.1265}, {"order", 5.3018981e-3}}, 1e-7);
  expect_numbers(numbers_of("corollary_4_3"), {{"order", 2.8110124e-5 + 1.0 / 625 + 1.0 / 2500 + 1.0 / 625}}, 1e-7);
}

} // namespace
} // namespace wavecert::testing
