#include "manufactured.h"

#include "energy/resolution.h"

namespace wavecert::testing::liftings {
namespace {

using namespace compare::energy;

std::vector<Problem> problems_of_every_shape() {
  std::vector<Problem> problems(4, cube_problem(3));
  problems[1].neumann_boundaries = {1, 4, 5};
  problems[2].neumann_boundaries = {2};
  problems[2].periodic_directions = {0, 2};
  problems[3].domain = std::make_shared<Ball>(Array::Constant(3, 0.3), 0.7);
  problems.push_back(problems[3]);
  problems.back().neumann_boundaries = {0};
  problems.push_back(mesh_problem("frame_mixed", 2, {}));
  problems.push_back(mesh_problem("frame", 2, {5, 7}));
  problems.push_back(mesh_problem("brick_tetrahedra", 3, {3}));
  return problems;
}

// ∫ div(φσ) vanishes only if φ and σ are conforming, meet the conditions, and have the derivatives that are claimed.
TEST(Lifting, LeavesNoBoundaryTermInGreensIdentity) {
  for (const Problem& problem : problems_of_every_shape()) {
    SCOPED_TRACE(problem.domain->identity());
    const unsigned dimension = problem.dimension();
    const Rule rule = make_rule(problem, {std::vector<Index>(dimension, 16), 1, 1, 4}).value_or(Rule{});
    const SpaceRule& space = rule.space->rule();
    const Array times = Array::LinSpaced(2, 0, 1);
    const auto jets_of = [&](const std::string& text) {
      return FormulaField(formula(text + (dimension == 3 ? "*cos(z - 0.2)" : "")), dimension)
          .evaluate_grid(space, times, JetOrder::mixed);
    };
    Jets function = jets_of("exp(t + x/2)*sin(y + x + 1)");
    const Jets potential = jets_of("exp(t + y/3)*(x + 1)^2");
    fem::Flux flux{potential.gradient, potential.gradient_time, potential.space_space.rowwise().sum()};
    const auto boundary_term = [&] {
      return (space.weights.replicate(2, 1) *
              (function.value * flux.divergence + (function.gradient * flux.value).rowwise().sum()))
          .sum();
    };
    const double before = boundary_term();
    rule.space->match_values(function, times);
    rule.space->match_flux(flux, times);
    EXPECT_GT(std::abs(before), 0.1);
    EXPECT_LT(std::abs(boundary_term()), 1e-10 * std::abs(before));

    // Both functions equal their derivatives in time.
    EXPECT_TRUE(function.time.isApprox(function.value) && function.time_time.isApprox(function.value));
    EXPECT_TRUE(function.gradient_time.isApprox(function.gradient) && flux.time.isApprox(flux.value));
  }
}

TEST(Lifting, GivesABoundOnMeshes) {
  const Formula solution = formula("sin(x - t)*y + t"), error = formula("1e-4*cos(x + y)*t^2");
  Problem problem = mesh_problem("frame", 2, {});
  problem.nonlinearity = formula("u^3");
  problem = solved_by(problem, solution);
  const auto ratio = [&] {
    return value_of(compare::energy_bound(problem, FormulaNetwork(solution + error, 2))) / norm(problem, error);
  };
  EXPECT_THAT(ratio(), between(1, 30));
  problem.neumann_boundaries = {5};
  problem.boundary_flux = -solution.derivative(Variable::x2);
  EXPECT_THAT(ratio(), between(1, 100));
}

} // namespace
} // namespace wavecert::testing::liftings
