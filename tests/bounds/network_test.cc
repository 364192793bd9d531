#include "manufactured.h"

#include <wavecert/params/parallel.h>
#include <wavecert/pinn/model_files.h>
#include <wavecert/pinn/training.h>

namespace wavecert::testing::network_bounds {
namespace {

using compare::Bound;
using compare::Evidence;
using compare::Status;
using ::testing::HasSubstr;

Bound bound_of(const Problem& problem, const Formula& approximation) {
  return compare::energy_bound(problem, FormulaNetwork(approximation, problem.dimension()));
}

/// The bound over the true error, for `solution` + `error` as the network.
double ratio(const Problem& problem, const Formula& solution, const std::string& error, Index points = 0) {
  const Bound bound = bound_of(problem, solution + formula(error));
  EXPECT_EQ(bound.status, Status::unchecked) << bound.reason;
  return value_of(bound) / norm(problem, formula(error), points);
}

double manufactured_ratio(const Problem& problem, const std::string& solution, const std::string& error) {
  return ratio(solved_by(problem, formula(solution)), formula(solution), error);
}

void expect_refusal(const Bound& bound, const std::string& cause) {
  EXPECT_EQ(bound.status, Status::not_applicable);
  EXPECT_FALSE(bound.log10);
  EXPECT_THAT(bound.reason, HasSubstr(cause));
}

TEST(EnergyBound, IsSharpOnTheShippedCasesWithAClosedForm) {
  for (const char* name : {"paper", "initial_velocity", "two_modes", "klein_gordon", "breather"}) {
    const Parameters shipped = shipped_case(name);
    const std::string across = shipped.problem.dimension() == 2 ? "*cos(4*y + 1)" : "";
    EXPECT_THAT(ratio(shipped.problem, *shipped.exact_solution, "1e-4*sin(3*x + 5*t + 1)" + across), between(1, 1.3))
        << name;
  }
}

TEST(EnergyBound, IsWithinTwiceTheErrorOfTrainedNetworks) {
  const Parameters paper = shipped_case("paper");
  const auto imported = pinn::load_model(source_path("tests/data/models/paper_deepxde.onnx"), 2);
  EXPECT_THAT(value_of(compare::energy_bound(paper.problem, *imported)) / 0.0159357, between(1, 2));

  const Parameters shipped = shipped_case("sine_gordon_1d", {"Reference/Tolerance=1e-9"});
  const auto trained = pinn::train(shipped.problem).network;
  const double error = distance(shipped.problem, *trained, *fem::solve(shipped.problem, shipped.reference));
  EXPECT_THAT(value_of(compare::energy_bound(shipped.problem, *trained)) / error, between(1, 2));
}

TEST(EnergyBound, OfTheSolutionItselfIsAtTheLevelOfRounding) {
  const Parameters shipped = shipped_case("two_modes");
  EXPECT_THAT(value_of(bound_of(shipped.problem, *shipped.exact_solution)), between(1e-15, 1e-9));
  EXPECT_THAT(value_of(bound_of(cube_problem(1), 0.0)), between(0, 1e-100));
}

TEST(EnergyBound, CoversEveryKindOfSide) {
  for (const auto& [neumann, periodic] : std::vector<std::pair<std::set<unsigned>, std::set<unsigned>>>{
           {{0}, {}}, {{1}, {1}}, {{0, 1}, {1}}, {{}, {0, 1}}, {{2, 3}, {}}}) {
    Problem problem = cube_problem(2);
    problem.neumann_boundaries = neumann;
    problem.periodic_directions = periodic;
    problem.nonlinearity = formula("u^3");
    problem.wave_speed = formula("1 + 0.1*sin(2*pi*x)*cos(2*pi*y)");
    EXPECT_THAT(manufactured_ratio(problem, "sin(2*pi*x + 1)*cos(2*pi*y - t)", "1e-4*exp(x - y)*cos(3*t + x*y)"),
                between(1, 2));
  }
}

TEST(EnergyBound, CoversBalls) {
  const Parameters disc = shipped_case("disc");
  EXPECT_THAT(ratio(disc.problem, *disc.exact_solution, "1e-4*(1 - x^2 - y^2)*t^2"), between(1, 20));
  EXPECT_THAT(ratio(disc.problem, *disc.exact_solution, "1e-4*sin(x + 2*y + t)"), between(1, 40));

  Problem problem;
  problem.domain = std::make_shared<Ball>(Array::Constant(3, 0.5), 2);
  EXPECT_THAT(manufactured_ratio(problem, "sin(x - t)*y", "1e-3*x*z*t"), between(1, 20));
  problem.neumann_boundaries = {0};
  EXPECT_THAT(manufactured_ratio(problem, "sin(x - t)*y", "1e-3*x*z*t"), between(1, 20));
}

TEST(EnergyBound, ReachesFiveDimensions) {
  Problem problem = cube_problem(5);
  problem.nonlinearity = formula("sin(u)");
  const Formula solution = formula("x1*x5*t"), error = formula("1e-3*x2*x3*t^2");
  problem = solved_by(problem, solution);
  const Bound bound = bound_of(problem, solution + error);
  EXPECT_EQ(bound.evidence, Evidence::numerical);
  EXPECT_THAT(value_of(bound) / norm(problem, error, 3), between(1, 3));
}

TEST(EnergyBound, IsKeptWhereOnlyTheLargestRuleSettles) {
  const Formula solution = formula("1e-6*t*sin(861*pi*x)"), error = formula("1e-3*t^2*sin(pi*x)");
  const Problem problem = solved_by(cube_problem(1), solution);
  EXPECT_THAT(value_of(bound_of(problem, solution + error)) / norm(problem, error), between(1, 3));
}

TEST(EnergyBound, IsConditionalOnlyWhereTheEnergyCannotControlTheNonlinearity) {
  const auto evidence = [](unsigned dimension, const std::string& nonlinearity) {
    Problem problem = cube_problem(dimension);
    problem.nonlinearity = formula(nonlinearity);
    const Formula solution = formula("sin(x + t) - 0.5"), error = formula("1e-4*x*t");
    const Bound bound = bound_of(solved_by(problem, solution), solution + error);
    EXPECT_GE(value_of(bound), norm(problem, error)) << nonlinearity << ": " << bound.reason;
    EXPECT_EQ(bound.evidence == Evidence::conditional, bound.reason.starts_with("conditional on the solution staying"));
    return bound.evidence;
  };
  EXPECT_EQ(evidence(1, "exp(u)"), Evidence::numerical);
  EXPECT_EQ(evidence(2, "u^7"), Evidence::numerical);
  EXPECT_EQ(evidence(2, "exp(u)"), Evidence::conditional);
  EXPECT_EQ(evidence(3, "u^5"), Evidence::conditional);
}

TEST(EnergyBound, SeesANarrowRidgeThatOnlyTheWeightsAnnounce) {
  // tanh(k(t − a)) − tanh(k(t − b)) is a pulse between a and b, and 0 to rounding a little further out.
  constexpr double steepness = 1000;
  pinn::Perceptron perceptron;
  perceptron.layers = {
      {Eigen::Matrix2d{{0, steepness}, {0, steepness}}, -steepness * Eigen::Vector2d(0.4321, 0.4331), Activation::tanh},
      {Eigen::RowVector2d(1e-6, -1e-6), Eigen::VectorXd::Zero(1), std::nullopt}};
  perceptron.offset = formula("1e-5*t^2*x*(1 - x)");
  perceptron.factor = formula("x*(1 - x)");
  const auto network = pinn::make_network(perceptron);
  const Problem problem = cube_problem(1);
  const SpaceRule space = problem.domain->interior_rule(Quadrature::gauss, {4});
  const LineRule pulse = line_rule(Quadrature::gauss, 200, 0.42, 0.44);
  const Array velocity = network->evaluate_grid(space, pulse.points, JetOrder::velocity).time;
  EXPECT_GE(value_of(compare::energy_bound(problem, *network)),
            std::sqrt((space_time_weights(space, pulse) * velocity.square()).sum()));
}

TEST(EnergyBound, DescribesItself) {
  const Parameters shipped = shipped_case("initial_velocity");
  const Formula error = formula("1e-3*sin(2*x + 3*t)");
  const Bound bound = bound_of(shipped.problem, *shipped.exact_solution + error);
  double total = 0;
  for (const auto& [term, share] : bound.shares)
    total += share;
  EXPECT_NEAR(total, 1, 1e-12);
  EXPECT_NEAR(bound.constants.at("lambda_1"), 9.8696044, 1e-6);
  EXPECT_LE(bound.constants.at("quadrature_change"), 0.02);

  const auto& [times, logarithms] = bound.log10_over_time;
  EXPECT_EQ(times[times.size() - 1], 1);
  EXPECT_EQ(logarithms[times.size() - 1], bound.log10);
  for (Index k = 0; k < times.size(); k += 17) {
    Problem shorter = shipped.problem;
    shorter.end_time = times[k];
    EXPECT_GE(std::pow(10, logarithms[k]), norm(shorter, error, 20));
  }
}

TEST(EnergyBound, DependsNeitherOnThreadsNorOnTheBoundaryFormulaOffTheBoundary) {
  const Parameters shipped = shipped_case("klein_gordon");
  const Formula network = *shipped.exact_solution + formula("1e-4*cos(x*t)");
  const double expected = value_of(bound_of(shipped.problem, network));
  const unsigned threads = thread_count();
  set_thread_count(1);
  EXPECT_EQ(value_of(bound_of(shipped.problem, network)), expected);
  set_thread_count(threads);

  Problem changed = shipped.problem;
  changed.boundary_value = changed.boundary_value + formula("sqrt(1 - x^2)*abs(x)*exp(t)");
  EXPECT_NEAR(value_of(bound_of(changed, network)), expected, 1e-9 * expected);
}

TEST(EnergyBound, RefusesAKinkInTheNetwork) {
  struct Kinked final : pinn::Network {
    unsigned dimension() const override { return 1; }
    Jets evaluate(const Points& points, JetOrder order) const override {
      return FormulaField(formula("min(min(x, 1 - x), max(t - 0.1, 0))"), 1).evaluate(points, order);
    }
    std::optional<std::string> kink() const override { return "ReLU"; }
  };
  expect_refusal(compare::energy_bound(cube_problem(1), Kinked()), "ReLU");
}

TEST(EnergyBound, RefusesDataThatTheProofCannotTake) {
  const auto with = [](Formula Problem::*member, const std::string& text) {
    Problem problem = cube_problem(1);
    problem.*member = formula(text);
    return bound_of(problem, formula("1e-3*t*x"));
  };
  expect_refusal(with(&Problem::initial_displacement, "x*(1 - x)*sign(x - 0.3)"), "displacement jumps");
  expect_refusal(with(&Problem::initial_displacement, "x"), "misses the boundary value on boundary 1");
  expect_refusal(with(&Problem::boundary_value, "max(t - 0.5, 0)"), "boundary value has a kink");
  expect_refusal(with(&Problem::wave_speed, "2 + sign(x - 0.3)"), "wave speed jumps");
  expect_refusal(with(&Problem::initial_displacement, "x*(1 - x)*abs(x - 0.4)^0.5"), "gradient of the initial");
  expect_refusal(with(&Problem::initial_displacement, "sign(x)*(1 - x)"), "gradient of the initial");
  expect_refusal(with(&Problem::boundary_value, "sign(t)"), "misses the boundary value");
  expect_refusal(with(&Problem::wave_speed, "x"), "wave speed");
  expect_refusal(with(&Problem::nonlinearity, "sign(u - 1e-4)"), "not Lipschitz");
  expect_refusal(with(&Problem::nonlinearity, "-sqrt(abs(u))"), "not Lipschitz");
  expect_refusal(bound_of(cube_problem(1), formula("sqrt(x - 0.5)")), "not finite");
}

TEST(EnergyBound, RefusesBoundaryDataThatJumpAtAnEdge) {
  for (Problem problem : {cube_problem(2), mesh_problem("frame", 2, {})}) {
    problem.boundary_value = formula("sin(3*t)^3*(1 - sign(x))");
    expect_refusal(bound_of(problem, 0.0), "jumps at an edge");
  }
}

TEST(EnergyBound, TakesAPluckedString) {
  Problem problem = cube_problem(1);
  problem.initial_displacement = formula("min(x, 1 - x)");
  // Against its first mode, the error is the rest of the series Σ 4/(kπ)² sin(kπ/2) sin(kπx) cos(kπt).
  double square = 0;
  for (int k = 3; k < 100000; k += 2)
    square += 4 * (std::pow(k * M_PI, -4) + std::pow(k * M_PI, -2));
  EXPECT_THAT(value_of(bound_of(problem, formula("4/pi^2*sin(pi*x)*cos(pi*t)"))) / std::sqrt(square), between(1, 2.5));
}

TEST(EnergyBound, GivesNoCertificateForASolutionThatBlowsUp) {
  Problem problem = cube_problem(1, 1, 2);
  problem.nonlinearity = formula("-u^3");
  problem.initial_displacement = formula("10*sin(pi*x)");
  expect_refusal(bound_of(problem, formula("10*sin(pi*x)*cos(t)")), "blows up at t =");
}

} // namespace
} // namespace wavecert::testing::network_bounds
