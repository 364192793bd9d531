#include "trial.h"

#include <wavecert/compare/assumptions.h>

namespace wavecert::testing {
namespace {

using compare::AssumptionStatus;

compare::Assumption assumption_of(const Parameters& parameters, const std::string& key) {
  for (const compare::Assumption& each : compare::check_assumptions(parameters.problem))
    if (each.key == key)
      return each;
  throw std::out_of_range(key);
}

void expect_status(const Parameters& parameters, const std::string& key, AssumptionStatus status,
                   const std::string& reason = "") {
  const compare::Assumption assumption = assumption_of(parameters, key);
  EXPECT_STREQ(name(assumption.status), name(status)) << key << ": " << assumption.reason;
  EXPECT_THAT(assumption.reason, ::testing::HasSubstr(reason));
}

TEST(Assumptions, OfTheShippedCases) {
  const Parameters cubic = shipped_case("cubic_2d");
  for (const char* key : {"setting", "A1", "A2", "condition_3_3", "integrability", "compatibility"})
    expect_status(cubic, key, AssumptionStatus::met);
  expect_status(cubic, "boundary_smoothness", AssumptionStatus::fails, "corners");
  expect_status(cubic, "global_existence_set", AssumptionStatus::unknown);

  expect_status(shipped_case("sine_gordon_1d"), "A2", AssumptionStatus::fails, "f_u must vanish");
  expect_status(shipped_case("initial_velocity"), "A1", AssumptionStatus::fails, "a = 0");
  expect_status(shipped_case("disc"), "boundary_smoothness", AssumptionStatus::met);
  expect_status(shipped_case("klein_gordon"), "setting", AssumptionStatus::fails, "a source, boundary values");
  expect_status(shipped_case("two_modes"), "setting", AssumptionStatus::fails, "wave speed");
  expect_status(unit_interval({"Boundary value=t*sin(pi*x)"}), "setting", AssumptionStatus::met);
  // These have smooth closed forms.
  for (const char* name : {"breather", "disc", "klein_gordon", "two_modes", "initial_velocity", "paper"})
    expect_status(shipped_case(name), "compatibility", AssumptionStatus::met);
}

TEST(Assumptions, GrowthConstantsAreDerivedFromTheFormula) {
  for (const auto& [f, r, c, kappa] :
       std::vector<std::tuple<std::string, double, double, double>>{{"u^3", 2, 6, 3},
                                                                    {"u*u*u", 2, 6, 3},
                                                                    {"abs(u)^2*u", 2, 6, 3},
                                                                    {"-u^2/2", 1, 1, 1},
                                                                    {"abs(u)^3*u", 3, 24, 4},
                                                                    {"sign(u)*abs(u)^3.5", 2.5, 13.125, 3.5},
                                                                    {"max(u, 0)^4", 3, 24, 4},
                                                                    {"(1 + x)*u^3", 2, 12, 6},
                                                                    {"sin(3*x)*u^2", 1, 27, 2},
                                                                    {"(u + 1)^2 - 2*u - 1", 1, 2, 2}}) {
    SCOPED_TRACE(f);
    const compare::Assumption growth = assumption_of(unit_interval({"Nonlinearity=" + f}), "A2");
    ASSERT_EQ(growth.status, AssumptionStatus::met) << growth.reason;
    EXPECT_EQ(growth.constants.at("r"), r);
    EXPECT_NEAR(growth.constants.at("c"), c, 2e-3 * c);
    EXPECT_NEAR(growth.constants.at("kappa"), kappa, 2e-3 * kappa);
  }
}

TEST(Assumptions, GrowthFailsWithItsReason) {
  for (const auto& [f, reason] : std::map<std::string, std::string>{{"u + u^3", "f_u must vanish"},
                                                                    {"exp(u)", "f must vanish"},
                                                                    {"u^3 + u^5", "no one r"},
                                                                    {"abs(u)*u", "third derivative"},
                                                                    {"abs(u)^3", "third derivative"},
                                                                    {"abs(u)^1.5", "r < 1"},
                                                                    {"abs(x - 0.5)*u^3", "x = 0.5"}})
    expect_status(unit_interval({"Nonlinearity=" + f}), "A2", AssumptionStatus::fails, reason);
  expect_status(unit_interval({"Nonlinearity=sin(u) - u"}), "A2", AssumptionStatus::unknown);
}

TEST(Assumptions, ExponentDependsOnTheDimension) {
  const auto in = [](unsigned dimension, const std::string& f) {
    std::string lower = "Lower corner=0", upper = "Upper corner=1";
    for (unsigned axis = 1; axis < dimension; ++axis) {
      lower += ", 0";
      upper += ", 1";
    }
    return parameters_with({"Dimension=" + std::to_string(dimension), lower, upper, "Damping=1", "Nonlinearity=" + f});
  };
  for (const auto& [dimension, admitted, refused] :
       {std::tuple{3U, "u^5", "u^6"}, std::tuple{4U, "u^3", "u^4"}, std::tuple{5U, "u^2", "u^3"}}) {
    expect_status(in(dimension, admitted), "condition_3_3", AssumptionStatus::met);
    expect_status(in(dimension, refused), "condition_3_3", AssumptionStatus::fails);
  }
  for (const auto& [dimension, f, p0] : {std::tuple{2U, "u^3", 1.0 / 3},
                                         {3U, "u^2", 1.0},
                                         {3U, "u^3", 6.0 / 11},
                                         {3U, "u^5", 1.0 / 3},
                                         {4U, "u^3", 4.0 / 3},
                                         {5U, "u^2", 10.0 / 3}})
    EXPECT_DOUBLE_EQ(assumption_of(in(dimension, f), "integrability").constants.at("p0"), p0);
}

TEST(Assumptions, Damping) {
  expect_status(unit_interval({"Damping=(x - 0.3)^2"}), "A1", AssumptionStatus::met, "analytic");
  expect_status(unit_interval({"Damping=(x - 0.3)^2"}), "integrability", AssumptionStatus::unknown);
  expect_status(unit_interval({"Damping=x - 0.25"}), "A1", AssumptionStatus::fails, "a = -0.25 at x = 0");
  expect_status(unit_interval({"Damping=max(0, x - 0.8)"}), "A1", AssumptionStatus::fails, "whole region");
  expect_status(unit_interval({"Damping=abs(x - 0.5)"}), "A1", AssumptionStatus::unknown);
  // A dip between the sampled points.
  EXPECT_NE(assumption_of(unit_interval({"Damping=1 - 2*exp(-1e12*(x - 0.3217)^2)"}), "A1").status,
            AssumptionStatus::met);
}

TEST(Assumptions, CompatibilityNamesTheFirstOrderThatFails) {
  for (const auto& [overrides, reason] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"Initial displacement=x"}, "u misses the boundary condition by 1 at x = 1"},
           {{"Initial velocity=1 - 2*x"}, "u_t misses"},
           {{"Initial displacement=x*(1 - x)"}, "u_tt misses the boundary condition by 2"},
           {{"Source=t"}, "u_ttt misses the boundary condition by 1"},
           {{"Initial displacement=sin(pi*x)", "Nonlinearity=u^2"}, "u_tttt misses the boundary condition by 19.7"},
           {{"Initial displacement=sin(pi*x)", "Neumann boundaries=1"}, "the flux of u misses"},
           {{"Initial displacement=sin(pi*x)", "Periodic directions=x"}, "the flux of u misses"},
           {{"Initial velocity=cos(pi*x)", "Periodic directions=x"}, "u_t misses"},
           {{"Initial displacement=min(x, 1 - x)"}, "x = 0.5"}})
    expect_status(unit_interval(overrides), "compatibility", AssumptionStatus::fails, reason);
  expect_status(unit_interval({"Initial displacement=sin(pi*x/2)", "Neumann boundaries=1"}), "compatibility",
                AssumptionStatus::met);
}

} // namespace
} // namespace wavecert::testing
