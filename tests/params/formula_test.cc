#include "support.h"

#include <wavecert/params/field.h>

#include <numbers>
#include <random>

namespace wavecert::testing {
namespace {

double value_at(const std::string& text, double x, double u = 0) {
  return Formula::parse(text).evaluate(Points::Constant(1, 4, x), Array::Constant(1, u))[0];
}

TEST(Formula, FollowsTheUsualPrecedence) {
  EXPECT_EQ(value_at("-x^2", 3), -9);
  EXPECT_EQ(value_at("2**3**2", 0), 512);
  EXPECT_EQ(value_at("2^-x", 2), 0.25);
  EXPECT_EQ(value_at("x - 1 - 2 - 3 + 4 - 5 - x - 7 + 8", 9), -6);
  EXPECT_EQ(value_at("64/x/x*3/x/x*5/x", 2), 30);
  EXPECT_EQ(value_at("1e-1*x + .5 + 2.", 10), 3.5);
  EXPECT_EQ(value_at("2*-x", 3), -6);
}

TEST(Formula, KnowsTheUsualFunctions) {
  EXPECT_DOUBLE_EQ(value_at("sech(x)", 2), 1 / std::cosh(2));
  EXPECT_DOUBLE_EQ(value_at("acosh(x) + atanh(1/x)", 2), std::acosh(2) + std::atanh(0.5));
  EXPECT_DOUBLE_EQ(value_at("log10(x)", 1000), 3);
  EXPECT_DOUBLE_EQ(value_at("min(x, 1 - x) + 10*max(x, 1 - x)", 0.25), 7.75);
  EXPECT_DOUBLE_EQ(value_at("if(x < 0.5, x, 7) + if(x >= 0.5, 100, 1)", 0.25), 1.25);
  EXPECT_DOUBLE_EQ(value_at("SIN(PI*X) − π", 0.5), 1 - std::numbers::pi);
  EXPECT_DOUBLE_EQ(value_at("2*abs(u)^1.5*u", 0, -4), -64);
}

TEST(Formula, NamesTheCauseAndTheFix) {
  const auto parse = [](const char* text) { return [=] { Formula::parse(text, {1, false, false}); }; };
  EXPECT_THAT(parse("sinn(x)"), fails_with<InputError>("'sinn'", "Did you mean 'sin"));
  EXPECT_THAT(parse("2x"), fails_with<InputError>("character 2", "written with *"));
  EXPECT_THAT(parse("0,5*x"), fails_with<InputError>("with a point"));
  EXPECT_THAT(parse("sin(x"), fails_with<InputError>("ends where ')'"));
  EXPECT_THAT(parse("x +* 2"), fails_with<InputError>("character 4"));
  EXPECT_THAT(parse("x(1-x)"), fails_with<InputError>("x*(...)"));
  EXPECT_THAT(parse("y"), fails_with<InputError>("Dimension is 1"));
  EXPECT_THAT(parse("t"), fails_with<InputError>("cannot depend on 't'"));
  EXPECT_THAT(parse("T"), fails_with<InputError>("end time"));
  EXPECT_THAT(parse("x + sqrt(-1)"), fails_with<InputError>("undefined"));
  EXPECT_THAT(parse("x/0"), fails_with<InputError>("undefined"));
  EXPECT_THAT(parse("1e999"), fails_with<InputError>("out of range"));
}

TEST(Formula, StatesItsLimits) {
  std::string sum = "x", nested = "x";
  for (int k = 1; k < 40000; ++k)
    sum += "+x";
  for (int k = 0; k < 40; ++k)
    nested.insert(0, "min(t,").append(")");
  EXPECT_EQ(value_at(sum, 1), 40000);
  EXPECT_THAT([&] { Formula::parse(sum + "+" + sum); }, fails_with<InputError>("longer than"));
  EXPECT_THAT([] { Formula::parse(std::string(5000, '(')); }, fails_with<InputError>("nested"));
  EXPECT_THAT([] { Formula::parse(std::string(5000, '-') + "x"); }, fails_with<InputError>("nested"));
  EXPECT_THAT([&] { Formula::parse(nested); }, fails_with<InputError>("nested"));
}

TEST(Formula, DerivativesAreDefinedWhereTheFunctionsAre) {
  const Formula first = Formula::parse("3*abs(u)^0.5*u").derivative(Variable::u);
  EXPECT_EQ(first.evaluate(Points::Zero(1, 2), Array::Zero(1))[0], 0);
  Region region;
  region[Variable::u] = {-4, 1};
  EXPECT_NEAR(enclose(first, region).upper, 9, 0.02);
  const Formula soliton = Formula::parse("sech(x)^2 + 1/cosh(x)^2").derivative(Variable::x1).derivative(Variable::x1);
  EXPECT_EQ(soliton.evaluate(Points::Constant(1, 2, 2000))[0], 0);
}

// Defined and smooth for every x and t, unless `with_kinks`.
std::string random_formula(std::mt19937& random, int depth, bool with_kinks) {
  const std::vector<std::string> leaves{"x", "t", "0.7", "x*t", "-1.3"};
  const std::vector<std::string> patterns{
      "(A + B)",         "(A - B)",         "(A * B)",           "(A / (1 + (B)^2))",
      "(-(A))",          "sin(A)",          "cos(3*A)",          "exp(tanh(A))",
      "log(2 + sin(A))", "sqrt(1 + (A)^2)", "tan(sin(A))",       "asin(sin(A)/2)",
      "acos(cos(A)/2)",  "atan(A)",         "sinh(cos(A))",      "sech(A)",
      "asinh(A)",        "erf(A)",          "(2 + sin(A))^-1.5", "(2 + cos(A))^sin(B)",
      "(sin(A)^3)",      "abs(A)",          "(abs(x)^1.5*x*A)",  "sign(A)"};
  if (depth == 0)
    return leaves[random() % leaves.size()];
  std::string text;
  for (const char letter : patterns[random() % (patterns.size() - (with_kinks ? 0 : 3))])
    text += letter == 'A' || letter == 'B' ? random_formula(random, depth - 1, with_kinks) : std::string(1, letter);
  return text;
}

TEST(Formula, DerivativesMatchDifferencesAndTextParsesBack) {
  std::mt19937 random(1);
  const Points points = random_points(parameters_with({"Lower corner=-1"}).problem, 8);
  for (int draw = 0; draw < 300; ++draw) {
    const std::string text = random_formula(random, 3, false);
    const Formula formula = Formula::parse(text);
    const FormulaField field(formula, 1);
    const Jets jets = field.evaluate(points, JetOrder::mixed);
    const auto difference = [&](Index column, auto member) -> Array {
      Points above = points, below = points;
      above.col(column) += 1e-6;
      below.col(column) -= 1e-6;
      return (field.evaluate(above, JetOrder::first).*member - field.evaluate(below, JetOrder::first).*member) / 2e-6;
    };
    const auto expect_close = [&](const Array& a, const Array& b) {
      EXPECT_TRUE(((a - b).abs() < 1e-6 * (1 + a.abs())).all()) << text;
    };
    expect_close(jets.gradient, difference(0, &Jets::value));
    expect_close(jets.time, difference(1, &Jets::value));
    expect_close(jets.space_space, difference(0, &Jets::gradient));
    expect_close(jets.time_time, difference(1, &Jets::time));
    expect_close(jets.gradient_time, difference(0, &Jets::time));
    expect_close(jets.value, Formula::parse(formula.text()).evaluate(points));
    expect_close(jets.value, formula.substitute(Variable::t, Variable::u).evaluate(points, points.col(1)));
  }
}

TEST(Interval, EnclosesEverySampleOfRandomFormulas) {
  std::mt19937 random(2);
  const Problem problem = parameters_with({"Lower corner=-2", "End time=3"}).problem;
  const Points points = random_points(problem, 2000);
  for (int draw = 0; draw < 150; ++draw) {
    const std::string text = random_formula(random, 3, true);
    const Array values = Formula::parse(text).evaluate(points);
    const Interval range = enclose(Formula::parse(text), problem.region(), 0.01);
    EXPECT_LE(range.lower, values.minCoeff()) << text;
    EXPECT_GE(range.upper, values.maxCoeff()) << text;
    EXPECT_LT(range.magnitude(), 2 * values.abs().maxCoeff() + 1) << text;
  }
}

TEST(Interval, RoundsOutwardsOnlyWhereItMust) {
  const Interval third = Interval(1) / 3;
  EXPECT_LT(3.0L * third.lower, 1);
  EXPECT_GT(3.0L * third.upper, 1);
  const Interval sum = Interval(0.1) + 0.2;
  EXPECT_LT(sum.lower, static_cast<long double>(0.1) + 0.2);
  EXPECT_GT(sum.upper, static_cast<long double>(0.1) + 0.2);
  EXPECT_EQ((Interval(1) - Interval(0.5) * 2).magnitude(), 0);
}

TEST(Interval, FindsANarrowPeakAndTellsWhereAFormulaIsUndefined) {
  Region region;
  region[Variable::x1] = {0, 1};
  region[Variable::u] = Interval::whole();
  const auto range = [&](const char* text) { return enclose(Formula::parse(text), region); };
  EXPECT_NEAR(range("x + exp(-1e10*(x - 0.3)^2)").upper, 1.3, 2e-3);
  EXPECT_EQ(range("1 + cos(2*pi*x)").lower, 0);
  EXPECT_EQ(range("4*cos(u)").magnitude(), 4);
  EXPECT_TRUE(std::isinf(range("sin(log(x - 0.5))").magnitude()));
  EXPECT_TRUE(std::isinf(range("u^2").upper));
}

} // namespace
} // namespace wavecert::testing
