// Each test fails if one term of the bound is dropped. A correction would hide that, so none is used.
#include "manufactured.h"

#include "energy/growth.h"
#include "energy/majorant.h"
#include "energy/outcome.h"
#include "energy/resolution.h"

#include <random>

namespace wavecert::testing::terms {
namespace {

using namespace compare::energy;

/// The bound on `error` as an approximation of u = 0, over its norm.
double plain_ratio(const Problem& problem, const std::string& error) {
  const FormulaField field(formula(error), problem.dimension());
  const Resolution first = make_resolution(std::vector<Index>(problem.dimension(), 16), 96);
  const auto rule = [&](unsigned level) { return make_rule(problem, first.refined(level)); };
  return value_of(conclude(problem, Constants(problem), settle(problem, {field}, rule, 0.02, {}))) /
         norm(problem, formula(error));
}

Problem free_string() {
  Problem problem = cube_problem(1);
  problem.neumann_boundaries = {0, 1};
  return problem;
}

TEST(Terms, Residual) {
  EXPECT_THAT(plain_ratio(cube_problem(1, 1, 0.1), "t^2*sin(pi*x)"), between(1, 1.2));
}

TEST(Terms, InitialVelocityGradientAndValue) {
  EXPECT_THAT(plain_ratio(cube_problem(1), "sin(pi*x)*sin(pi*t)"), between(1, 1.6));
  EXPECT_THAT(plain_ratio(cube_problem(1), "sin(pi*x)*cos(pi*t)"), between(1, 1.6));
  EXPECT_THAT(plain_ratio(free_string(), "1"), between(1, 1.2));
  Problem massive = free_string();
  massive.nonlinearity = formula("100*u");
  EXPECT_THAT(plain_ratio(massive, "cos(10*t)"), between(1, 1.6));
}

TEST(Terms, WaveSpeed) {
  Problem problem = cube_problem(1, 1, 0.05);
  problem.wave_speed = 2.0;
  EXPECT_THAT(plain_ratio(problem, "sin(4*pi*x)*cos(8*pi*t)"), between(1, 2));
  problem = cube_problem(1, 1, 2);
  problem.wave_speed = 0.01;
  EXPECT_THAT(plain_ratio(problem, "sin(pi*x)*sin(0.01*pi*t)"), between(1, 1.2));
}

TEST(Terms, LiftingOfValues) {
  EXPECT_THAT(plain_ratio(cube_problem(2), "x*y*t"), between(1, 1.11));
  Problem disc;
  disc.domain = std::make_shared<Ball>(Array::Zero(2), 1);
  EXPECT_THAT(plain_ratio(disc, "x*t"), between(1, 10));
}

TEST(Terms, LiftingOfFluxes) {
  // These solve the wave equation and start almost at rest, but are driven through the boundary.
  Problem problem = free_string();
  problem.end_time = 4;
  EXPECT_THAT(plain_ratio(problem, "exp(2*(t + x))"), between(1, 4));
  problem.neumann_boundaries = {};
  problem.periodic_directions = {0};
  EXPECT_THAT(plain_ratio(problem, "exp(2*t)*cosh(2*x - 1)"), between(1, 4));
  EXPECT_THAT(plain_ratio(problem, "exp(2*t)*sinh(2*x - 1)"), between(1, 4));
  problem.periodic_directions = {};
  problem.neumann_boundaries = {0};
  problem.domain = std::make_shared<Ball>(Array::Zero(2), 1);
  EXPECT_THAT(plain_ratio(problem, "exp(2*(t + x))"), between(1, 6));
}

TEST(Terms, Growth) {
  Problem problem = cube_problem(1);
  problem.nonlinearity = formula("-(pi^2 + 9)*u");
  EXPECT_THAT(plain_ratio(problem, "sin(pi*x)*exp(3*t)"), between(1, 1.6));
  problem = free_string();
  problem.damping = -3.0;
  EXPECT_THAT(plain_ratio(problem, "exp(3*t)"), between(1, 1.2));
}

TEST(Terms, FollowTheDocumentedEquationFromAbove) {
  Problem problem = cube_problem(2);
  problem.damping = 0.5;
  problem.wave_speed = 0.5;
  problem.nonlinearity = formula("u^3");
  constexpr int count = 1000;
  constexpr double residual = 0.1, gap = 0.1, gap_rate = 0.12, distance = 0.1;
  const History history{
      0.1, 0.15, {-0.4, 0.4}, {count, {1.0 / count, residual, gap, gap_rate, distance, {-1.5, 0.48}}}};
  const compare::Bound tangent = bound_growth(problem, Constants(problem), history);
  ASSERT_EQ(tangent.choices.at("linearisation"), "tangent");
  const double nu = tangent.constants.at("nu"), omega = std::sqrt(M_PI * M_PI / 2 + nu);
  const double coupling = (nu + 1.5) / omega, chi = 2;
  const auto rate = [&](double y) {
    return (std::hypot(0.5, coupling) - 0.5) / 2 * y + coupling * gap + std::hypot(residual, gap_rate) +
           3 * 0.4 * (2 * chi / std::sqrt(8) / omega) * std::pow(y + gap, 2) +
           (6 * chi * chi / 8 / omega) * std::pow(y + gap, 3);
  };
  double y = std::sqrt(0.01 + nu * 0.0225), square = 0;
  for (int k = 0; k < count; ++k) {
    const double middle = y + rate(y) / (2 * count);
    square += std::pow(middle + gap / omega, 2) / count;
    y += rate(middle) / count;
  }
  EXPECT_THAT(value_of(tangent) / (distance + std::sqrt(square)), between(1, 1.01));
}

TEST(Settling, RefusesARuleThatStillChanges) {
  const Problem problem = cube_problem(1);
  const FormulaField bump(formula("exp(-1e4*((x - 0.37)^2 + (t - 0.61)^2))"), 1);
  const auto levels = [&](unsigned count) {
    return [&, count](unsigned level) {
      return level < count ? make_rule(problem, make_resolution({40}, 40).refined(level)) : std::nullopt;
    };
  };
  EXPECT_THAT([&] { settle(problem, {bump}, levels(3), 0.02, {}); }, fails_with<NoCertificate>("did not settle"));
  EXPECT_THAT([&] { settle(problem, {bump}, levels(1), 0.02, {}); }, fails_with<NoCertificate>("too many points"));
  EXPECT_LE(settle(problem, {bump}, levels(20), 0.02, {}).change, 0.02);
}

TEST(Settling, RefusesRulesThatAgreeOnlyBecauseBothMissALayer) {
  // The field takes the initial velocity, and loses it at once.
  Problem problem = cube_problem(1);
  problem.initial_velocity = formula("sin(pi*x)");
  const FormulaField field(formula("sin(pi*x)*(t*exp(-(t/1e-5)^2) + 1e-3*t^2)"), 1);
  const auto rule = [&](unsigned level) {
    return level < 3 ? make_rule(problem, make_resolution({40}, 40).refined(level)) : std::nullopt;
  };
  EXPECT_THAT([&] { settle(problem, {field}, rule, 0.02, {}); }, fails_with<NoCertificate>("changes abruptly"));
}

TEST(Embeddings, HoldForWideAndNarrowFunctions) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> unit;
  for (int draw = 0; draw < 60; ++draw) {
    const unsigned dimension = 1 + draw % 3, kind = draw / 3 % 4;
    const double length = std::pow(10, 2 * unit(generator) - 1), shift = std::pow(10, 2 * unit(generator) - 1);
    Problem problem = cube_problem(dimension, length);
    problem.wave_speed = 0.5;
    Formula function = 1.0;
    for (unsigned i = 0; i < dimension; ++i) {
      const Formula x = Formula(space_variable(i)) / length, width = 0.15 + unit(generator);
      if (kind == 1 || kind == 2)
        problem.neumann_boundaries.insert({2 * i, 2 * i + kind - 1});
      if (kind == 3)
        problem.periodic_directions.insert(i);
      const Formula place = kind == 0 ? x - 0.5 : kind == 3 ? apply(Operation::sin, M_PI * x) : x;
      const Formula fade = kind == 0 ? x * (1.0 - x) : kind == 1 ? 1.0 - x : 1.0;
      function = function * fade * apply(Operation::exp, -pow(place / width, 2.0));
    }
    const SpaceRule rule = problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(dimension, 24));
    const Jets jets = FormulaField(function, dimension).evaluate_grid(rule, Array::Zero(1), JetOrder::first);
    const double energy =
        std::sqrt((rule.weights * (0.25 * jets.gradient.square().rowwise().sum() + shift * jets.value.square())).sum());
    const Constants constants(problem);
    const double frequency = std::sqrt(constants.eigenvalue + shift);
    for (const double exponent : {1.0, 1.5, 2.0, 3.0})
      EXPECT_LE(std::sqrt((rule.weights * (jets.value / energy).abs().pow(2 * exponent)).sum()),
                constants.moment(exponent, frequency))
          << "draw " << draw << ", exponent " << exponent;
  }
}

TEST(Embeddings, UseTalentisConstant) {
  for (const double d : {3, 4, 5}) {
    const double sharp = std::pow(std::tgamma(d) / std::tgamma(d / 2), 1 / d) / std::sqrt(M_PI * d * (d - 2));
    const Constants constants(cube_problem(static_cast<unsigned>(d)));
    EXPECT_THAT(constants.moment(d / (d - 2), 1) / std::pow(sharp, d / (d - 2)), between(1, 1.001));
  }
}

TEST(Majorant, BoundsTheFormulaAtEveryDistance) {
  const Region region = cube_problem(1).region({-0.5, 2});
  for (const char* text : {"6*u", "x*u^4 - u + 3", "abs(u)^1.5*u", "u*sin(u)", "(1 + u^2)^0.7", "u^3/(2 + cos(u))"}) {
    const PowerSum sum = majorant(formula(text), region).value_or(PowerSum{});
    for (const double reach : {0.0, 0.1, 1.0, 30.0, 1e4}) {
      double limit = 0;
      for (const auto& [exponent, coefficient] : sum)
        limit += coefficient * std::pow(reach, exponent);
      const Array unknown = Array::LinSpaced(200, -0.5 - reach, 2 + reach);
      EXPECT_LE(formula(text).evaluate(Points::Ones(200, 2), unknown).abs().maxCoeff(), limit * (1 + 1e-14)) << text;
    }
  }
  for (const char* text : {"exp(u)", "1/u", "tan(u)", "abs(u)^(-0.5)", "cosh(u)*u"})
    EXPECT_FALSE(majorant(formula(text), region)) << text;
}

TEST(Majorant, TellsAJumpFromAHarmlessSign) {
  const Region region = cube_problem(1).region({-2, 2});
  const auto slope = [](const char* text) { return formula(text).derivative(Variable::u); };
  EXPECT_TRUE(may_jump(formula("u + sign(u - 1)"), region));
  EXPECT_TRUE(may_jump(slope("max(u, 0)"), region));
  EXPECT_FALSE(may_jump(formula("u + sign(u - 3) + sign(x - 0.5)"), region));
  EXPECT_FALSE(may_jump(slope("max(u - 1, 0)^2"), region));
}

} // namespace
} // namespace wavecert::testing::terms
