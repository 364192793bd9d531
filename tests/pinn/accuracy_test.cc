// Default training against true values. To be quick, each run ends once it meets its target: the tests show that the
// default path gets there before its own stopping rule ends it. Training itself never sees these values.
#include "fixtures.h"
#include "solved_by.h"

#include <numbers>

namespace wavecert::testing {
namespace {

using ErrorOf = std::function<double(const Field&)>;

pinn::TrainingSummary expect_to_reach(const Parameters& parameters, double target, const ErrorOf& error_of) {
  const pinn::TrainedNetwork trained = train_with(
      parameters, {.stop_when = [&](const auto&, const auto& network) { return error_of(*network()) < target; }});
  EXPECT_LT(error_of(*trained.network), target) << trained.summary.stop_reason;
  return trained.summary;
}

pinn::TrainingSummary expect_relative_error(const Parameters& parameters, double target = 1e-3) {
  return expect_to_reach(parameters, target,
                         [&](const Field& network) { return sampled_error(parameters, network).relative_h1; });
}

Parameters on_unit_interval(std::vector<std::string> overrides) {
  overrides.insert(overrides.begin(), {"Dimension=1", "Lower corner=0", "Upper corner=1", "End time=1"});
  return parameters_with(overrides);
}

/// The problem with the data that make `solution` solve it. The flux is that through the lower face in x.
Parameters manufactured(const std::string& solution, const std::vector<std::string>& overrides) {
  Parameters parameters = parameters_with(overrides);
  Problem& problem = parameters.problem;
  const Formula u = Formula::parse(solution, {problem.dimension()});
  problem = solved_by(problem, u);
  problem.boundary_flux = -problem.boundary_flux; // here the Neumann side is face 0
  parameters.exact_solution = u;
  return parameters;
}

TEST(Defaults, StopByThemselvesOnThePapersProblemForEverySeed) {
  for (const char* seed : {"Training/Seed=0", "Training/Seed=1", "Training/Seed=2"}) {
    const Parameters parameters = shipped_case("paper", {seed});
    const pinn::TrainedNetwork trained = train_with(parameters);
    EXPECT_LT(sampled_error(parameters, *trained.network).h1, 1e-6);
    EXPECT_EQ(trained.summary.stop_reason, "the residual met the tolerance");
    EXPECT_EQ(trained.summary.constraints, Constraints::exact);
  }
}

TEST(Defaults, ReachTheirTargetOnTheShippedCases) {
  for (const char* name : {"cubic_2d", "sine_gordon_1d", "initial_velocity", "two_modes", "klein_gordon", "breather",
                           "disc", "cubic_3d"}) {
    SCOPED_TRACE(name);
    const Parameters parameters = shipped_case(name);
    const TrueValues truth = true_values(name);
    expect_to_reach(parameters, 1e-3, [&](const Field& network) {
      const SampledError error = sampled_error(parameters.problem, network, truth);
      return std::max(error.h1, error.relative_h1);
    });
  }
}

TEST(Defaults, HandleWaveSpeedSourceAndMixedBoundaries) {
  expect_relative_error(manufactured("sin(2*x+y-3*t)+x*y*t",
                                     {"Dimension=2", "Lower corner=-1,0", "Upper corner=0.5,1", "Wave speed=1+x*y/3",
                                      "Damping=1+y", "Nonlinearity=u^3", "Neumann boundaries=0"}),
                        1e-4);
}

TEST(Defaults, AreExactlyPeriodic) {
  const Parameters parameters =
      on_unit_interval({"Periodic directions=x", "Initial displacement=exp(sin(2*pi*x))",
                        "Initial velocity=-2*pi*cos(2*pi*x)*exp(sin(2*pi*x))", "Exact solution=exp(sin(2*pi*(x-t)))"});
  const auto network = train_with(parameters, {.stop_when =
                                                   [&](const auto&, const auto& current) {
                                                     return sampled_error(parameters, *current()).relative_h1 < 1e-3;
                                                   }})
                           .network;
  EXPECT_LT(sampled_error(parameters, *network).relative_h1, 1e-3);
  const Jets ends = network->evaluate(Points{{0, 0.7}, {1, 0.7}}, JetOrder::first);
  EXPECT_NEAR(ends.value[0], ends.value[1], 1e-12);
  EXPECT_NEAR(ends.gradient(0, 0), ends.gradient(1, 0), 1e-11);
}

TEST(Defaults, ImposeDirichletDataSoftlyOnCurvedDomainsAndMeshes) {
  Parameters parameters = manufactured("sin(x+y-2*t)", {"Dimension=2", "Domain=ball", "Center=1,0", "Radius=0.7"});
  EXPECT_EQ(expect_relative_error(parameters, 1e-4).constraints, Constraints::soft);
  parameters = manufactured("sin(x+y-2*t)", {"Dimension=2", "Domain=mesh",
                                             "Mesh file=" + source_path("tests/data/meshes/frame.msh").string()});
  EXPECT_EQ(expect_relative_error(parameters, 1e-4).constraints, Constraints::soft);
}

TEST(Defaults, TrainInFiveDimensions) {
  expect_relative_error(manufactured(
      "x1*(1-x1)*cos(x2+x3-x4*x5)*cos(2*t)",
      {"Dimension=5", "Lower corner=0,0,0,0,0", "Upper corner=1,1,1,1,1", "End time=0.5", "Nonlinearity=u^3"}));
}

TEST(Defaults, DoNotDependOnTheUnits) {
  expect_relative_error(
      parameters_with({"Dimension=1", "Lower corner=0", "Upper corner=1000", "End time=3", "Wave speed=340",
                       "Neumann boundaries=1", "Initial displacement=1e-6*sin(1.5*pi*x/1000)",
                       "Exact solution=1e-6*sin(1.5*pi*x/1000)*cos(0.51*pi*t)"}),
      1e-5);
}

TEST(Defaults, FollowASolitonForALongTime) {
  const std::string kink = "4*atan(exp((x+6-0.6*t)/0.8))";
  expect_relative_error(
      parameters_with({"Dimension=1", "Lower corner=-15", "Upper corner=15", "End time=20", "Nonlinearity=sin(u)",
                       "Initial displacement=4*atan(exp((x+6)/0.8))", "Initial velocity=-1.5/cosh((x+6)/0.8)",
                       "Boundary value=" + kink, "Exact solution=" + kink}));
}

TEST(Defaults, UseSoftConstraintsForRoughData) {
  using std::numbers::pi;
  std::ostringstream plucked, struck;
  plucked.precision(17);
  struck.precision(17);
  for (int k = 1; k < 30; ++k) {
    plucked << "+(" << 4 * std::sin(k * pi / 2) / std::pow(k * pi, 2) << ")*sin(" << k << "*pi*x)*cos(" << k
            << "*pi*t)";
    const double position = k % 2 == 1 ? 8 / std::pow(k * pi, 3) : 0, velocity = k % 2 == 0 ? 4 / (k * pi) : 0;
    const double frequency = 3 * std::sqrt(std::pow(k * pi, 2) - 9);
    struck << "+exp(-9*t)*sin(" << k << "*pi*x)*(" << position << "*cos(" << frequency << "*t)+"
           << (velocity + 9 * position) / frequency << "*sin(" << frequency << "*t))";
  }
  for (const Parameters& parameters :
       {on_unit_interval({"Initial displacement=min(x,1-x)", "Exact solution=0" + plucked.str()}),
        on_unit_interval({"Wave speed=3", "Damping=18", "Initial displacement=x*(1-x)", "Initial velocity=1-2*x",
                          "Exact solution=0" + struck.str()})}) {
    const auto error_of = [&](const Field& network) { return sampled_error(parameters, network).relative_l2; };
    EXPECT_EQ(expect_to_reach(parameters, 0.02, error_of).constraints, Constraints::soft);
  }
}

TEST(Defaults, FollowTheFrontFromAnEndThatAcceleratesAtOnce) {
  expect_relative_error(on_unit_interval({"Boundary value=x*(1-cos(5*t))", "Exact solution=1-cos(5*max(t-1+x,0))"}));
}

TEST(Optimizers, OfFirstOrderConverge) {
  expect_relative_error(
      shipped_case("paper", {"Training/Optimizer=lbfgs", "Training/Constraints=soft", "Training/Quadrature=midpoint",
                             "Training/Points per axis=8", "Network/Hidden layers=20,20"}),
      1e-2);
  expect_relative_error(shipped_case("paper", {"Training/Optimizer=adam", "Training/Points per axis=6"}), 1e-2);
}

TEST(ExactConstraints, HoldForAnUntrainedNetworkAndIgnoreBoundaryFormulasInside) {
  const std::vector<std::string> box = {"Dimension=2", "Lower corner=0,1", "Upper corner=2,2", "Training/Iterations=0"};
  const std::vector<std::string> ball = {"Dimension=2", "Domain=ball", "Center=0,0", "Radius=1",
                                         "Training/Iterations=0"};
  struct Example {
    Parameters parameters;
    const char* vanishing;
    Points on_boundary_or_start;
  };
  for (auto [parameters, vanishing, points] :
       {Example{manufactured("sin(x*y+t)", box), "50*x*(x-2)*(y-1)*(y-2)*cos(9*t)",
                Points{{0, 1.3, 0.4}, {2, 1.1, 0.9}, {0.7, 1, 0.2}, {1.9, 2, 1}, {0.3, 1.5, 0}}},
        Example{manufactured("sin(t)+(1-x^2-y^2)*cos(x+t)", ball), "50*(1-x^2-y^2)*cos(9*t)",
                Points{{0.6, -0.8, 0.4}, {-1, 0, 0.9}, {0.1, 0.2, 0}}}}) {
    const pinn::TrainedNetwork trained = train_with(parameters);
    const Jets actual = trained.network->evaluate(points, JetOrder::velocity);
    const Jets expected = FormulaField(parameters.problem.boundary_value, 2).evaluate(points, JetOrder::velocity);
    EXPECT_TRUE(actual.value.isApprox(expected.value, 1e-13));
    EXPECT_TRUE(actual.time.isApprox(expected.time, 1e-13));
    parameters.problem.boundary_value = parameters.problem.boundary_value + Formula::parse(vanishing);
    EXPECT_THAT(fingerprint(parameters.problem, train_with(parameters)),
                ::testing::Pointwise(::testing::DoubleNear(1e-11), fingerprint(parameters.problem, trained)));
  }
}

} // namespace
} // namespace wavecert::testing
