#include "formula_network.h"
#include "support.h"

#include <wavecert/compare/energy_bound.h>
#include <wavecert/compare/judgement.h>
#include <wavecert/compare/theorems.h>
#include <wavecert/compare/verify.h>
#include <wavecert/params/files.h>
#include <wavecert/pinn/model_files.h>

#include <nlohmann/json.hpp>

#include <numbers>

namespace wavecert::testing {
namespace {

compare::Inputs with_model(const std::string& file, const Parameters& parameters) {
  return {.network = pinn::load_model(source_path("tests/data/models/" + file), parameters.problem.dimension(),
                                      parameters.network)};
}

TEST(Verify, MatchesTheKnownFiguresOfNetworksTrainedElsewhere) {
  for (const std::string file :
       {"paper_deepxde.onnx", "paper_deepxde.pt", "cubic_2d_constrained.onnx", "initial_velocity_lost.onnx"}) {
    SCOPED_TRACE(file);
    const auto known =
        nlohmann::json::parse(read_text(source_path("tests/data/models/" + file).replace_extension(".json"), 1 << 20));
    const Parameters parameters =
        shipped_case(known["case"], {file.ends_with(".pt") ? "Network/Activation=tanh" : "Training/Seed=0"});
    const auto found =
        nlohmann::json::parse(compare::results_json(compare::verify(parameters, with_model(file, parameters))));
    for (const char* part : {"error", "residuals"})
      for (const auto& entry : known[part].items()) {
        const double expected = entry.value();
        EXPECT_NEAR(found[part][entry.key()].get<double>(), expected, 0.005 * expected + 1e-9) << entry.key();
      }
    if (known.contains("bounds")) {
      EXPECT_NEAR(found["bounds"]["theorem_4_6"]["value"].get<double>() /
                      known["bounds"]["theorem_4_6"]["value"].get<double>(),
                  1, 0.03);
    }
    EXPECT_LE(found["enclosure"]["lower"], known["error"]["h1_l2"]);
    EXPECT_GE(found["enclosure"]["upper"], known["error"]["h1_l2"]);
    EXPECT_EQ(found["verdict"], "ok");
  }
}

TEST(Verify, AFalsifiedResidualMakesABoundViolated) {
  const Parameters parameters = shipped_case("initial_velocity");
  compare::Results results = compare::verify(parameters, with_model("initial_velocity_lost.onnx", parameters));
  ASSERT_EQ(results.bound("theorem_4_6")->status, compare::Status::holds);
  compare::Residuals falsified = *results.residuals;
  falsified.initial_velocity = falsified.boundary_velocity = falsified.pde = falsified.initial_gradient =
      falsified.initial = 1e-14;
  results.bounds = {
      {"theorem_4_6", "Theorem 4.6",
       compare::theorem_bounds({results.problem, *results.network, falsified, results.solution.get(), &*results.error})
           .theorem_4_6}};
  compare::judge(results);
  EXPECT_EQ(results.bounds[0].bound.status, compare::Status::violated);
  EXPECT_EQ(results.verdict(), compare::Verdict::failed);
}

TEST(Verify, RefinesACoarseReferenceUnlessItWasGiven) {
  const Parameters parameters =
      shipped_case("sine_gordon_1d", {"Reference/Tolerance=0.05", "Training/Iterations=80",
                                      "Network/Hidden layers=14, 14", "Training/Points per axis=40"});
  const compare::Results refined = compare::verify(parameters);
  EXPECT_EQ(refined.verdict(), compare::Verdict::ok);
  EXPECT_EQ(refined.uncertainty->source, "certified");
  EXPECT_LE(refined.enclosure->upper / refined.enclosure->lower, 1.02);
  for (const compare::NamedBound& named : refined.bounds)
    EXPECT_EQ(named.bound.status, compare::Status::holds) << named.key;

  const auto coarse = fem::solve(
      parameters.problem,
      shipped_case("sine_gordon_1d", {"Reference/Degree=2", "Reference/Cells=4", "Reference/Time steps=10"}).reference);
  EXPECT_EQ(compare::verify(parameters, {.network = refined.network, .reference = coarse}).verdict(),
            compare::Verdict::inconclusive);
}

TEST(Verify, SeesAnImpulseThatIsShorterThanAnyStep) {
  // The impulse gives the first mode the velocity 1, which a network that stays at rest misses.
  const Parameters parameters = parameters_with(
      {"Source=if(abs(t - 0.31) < 0.002, 250, 0)*sin(pi*x)", "Reference/Tolerance=1e-2", "Comparison/Tolerance=1e-2"});
  const compare::Results results =
      compare::verify(parameters, {.network = std::make_shared<FormulaNetwork>("0", 1), .max_error = 0.05});
  using std::numbers::pi;
  const double span = 0.69, swing = std::sin(2 * pi * span) / (4 * pi);
  const double error = std::sqrt((span / 2 + swing + (span / 2 - swing) / (pi * pi)) / 2);
  EXPECT_NEAR(results.error->h1_l2, error, 0.02 * error);
  EXPECT_NE(results.verdict(), compare::Verdict::ok);
}

TEST(Verify, DoesNotPassANetworkWithALayerBetweenTheQuadraturePoints) {
  const compare::Results results =
      compare::verify(parameters_with({"Initial displacement=sin(pi*x)"}),
                      {.network = std::make_shared<FormulaNetwork>("sin(pi*x)*cos(pi*t) + 1e-3*t^2 + "
                                                                   "1e-3*(1 + tanh(1e8*(t - 0.4321)))",
                                                                   1),
                       .max_error = 0.05});
  EXPECT_EQ(results.verdict(), compare::Verdict::inconclusive);
}

TEST(Verify, PassesAKinkButNeitherAJumpNorAPole) {
  const auto verdict = [](const std::string& extra) {
    const Formula network = Formula::parse("sin(pi*x)*cos(pi*t) + 1e-2*t + " + extra, {1});
    return compare::verify(parameters_with({"Initial displacement=sin(pi*x)", "Comparison/Tolerance=1e-2"}),
                           {.network = std::make_shared<FormulaNetwork>(network, 1, "not smooth"), .max_error = 0.05})
        .verdict();
  };
  EXPECT_EQ(verdict("1e-2*abs(t - 0.4321)"), compare::Verdict::ok);
  EXPECT_EQ(verdict("1e-2*sign(t - 0.4321)"), compare::Verdict::inconclusive);
  EXPECT_EQ(verdict("1e-9/(t - 0.4321)"), compare::Verdict::inconclusive);
}

TEST(Verify, MeasuresABumpThatOnlyADeepLayerAnnounces) {
  // tanh(200 a + 2) − tanh(200 a − 2) with a ≈ 20 (t − 0.4321), from weights of at most 200.
  const auto layer = [](Eigen::MatrixXd weights, Eigen::VectorXd bias, bool is_last = false) {
    return pinn::Perceptron::Layer{std::move(weights), std::move(bias),
                                   is_last ? std::nullopt : std::optional(Activation::tanh)};
  };
  using Matrix = Eigen::MatrixXd;
  using Vector = Eigen::VectorXd;
  const pinn::Perceptron bump{{layer(Matrix{{0, 1}}, Vector{{-0.4321}}), layer(Matrix{{20}}, Vector{{0}}),
                               layer(Matrix{{200}, {200}}, Vector{{2, -2}}),
                               layer(Matrix{{1, -1}}, Vector{{0}}, true)}};
  const compare::Results results = compare::verify(parameters_with({}), {.network = pinn::make_network(bump)});
  // ∫ sech⁴ = 4/3 for each flank, and they overlap a little.
  EXPECT_NEAR(results.error->h1_l2 / std::sqrt(4000 * 8.0 / 3), 1, 0.02);
}

TEST(Verify, RefusesAnExactSolutionThatSolvesAnotherProblem) {
  const auto solving = [](const char* change) {
    return [=] { compare::solve(shipped_case("initial_velocity", {change})); };
  };
  EXPECT_THAT(solving("Problem/Damping=1e-6"), fails_with<InputError>("Exact solution", "differential equation"));
  EXPECT_THAT(solving("Problem/Initial velocity=0"), fails_with<InputError>("initial velocity"));
  EXPECT_THAT(solving("Problem/Boundary value=t^3"), fails_with<InputError>("boundary value"));
  // Every residual of this function is zero almost everywhere.
  EXPECT_THAT([] { compare::solve(parameters_with({"Exact solution=min(min(x, 1 - x), max(t - 0.1, 0))"})); },
              fails_with<InputError>("Exact solution"));
}

TEST(Verify, TheEstimateOfTheReferenceCoversItsTrueError) {
  for (const char* name : {"paper", "initial_velocity", "two_modes", "klein_gordon", "breather"}) {
    const compare::Results results = compare::solve(shipped_case(name));
    EXPECT_LE(results.reference_exact_error->h1_l2, 2 * results.reference->summary().error_estimate) << name;
    EXPECT_EQ(results.verdict(), compare::Verdict::ok) << name;
  }
}

TEST(Train, StopsOnceTheEnergyBoundIsUnderTheTarget) {
  const compare::Results results =
      compare::train(shipped_case("paper", {"Training/Target error=1e-3"}), {.max_error = 1e-3});
  EXPECT_THAT(*results.bound("energy")->value(), ::testing::AllOf(::testing::Le(1e-3), ::testing::Gt(2e-5)));
  EXPECT_LE(results.exact_error->h1_l2, *results.bound("energy")->value());
  EXPECT_EQ(results.bound("energy")->status, compare::Status::unchecked);
  EXPECT_EQ(results.verdict(), compare::Verdict::ok);
}

} // namespace
} // namespace wavecert::testing
