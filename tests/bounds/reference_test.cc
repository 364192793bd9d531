#include "manufactured.h"

namespace wavecert::testing::reference_bounds {
namespace {

/// A closed form on (0,1) × (0,1), with a flux of its own.
class FormulaReference final : public fem::Reference {
public:
  FormulaReference(const std::string& value, const std::string& flux)
      : value_(formula(value), 1), flux_(formula(flux), 1) {
    summary_.degree = 12;
    summary_.cells = 1;
    summary_.cells_per_axis = {1};
  }

  unsigned dimension() const override { return 1; }
  Jets evaluate(const Points& points, JetOrder order) const override { return value_.evaluate(points, order); }
  const fem::ReferenceSummary& summary() const override { return summary_; }
  SpaceRule cell_rule(unsigned points) const override {
    return tensor_rule({line_rule(Quadrature::gauss, points, 0, 1)});
  }
  Array time_breaks() const override { return Array::LinSpaced(21, 0, 1); }
  unsigned time_degree() const override { return 4; }
  fem::Flux flux(const SpacePoints& space, const Array& times) const override {
    const Jets jets = flux_.evaluate_grid(space, times, JetOrder::first);
    return {jets.value, jets.time, jets.gradient};
  }
  void save(const std::filesystem::path&) const override { FAIL(); }

private:
  FormulaField value_, flux_;
  fem::ReferenceSummary summary_;
};

/// The certificate over the true error.
double ratio(const Problem& problem, const fem::Reference& reference, const Formula& solution) {
  const compare::Bound bound = compare::certify_reference(problem, reference);
  EXPECT_EQ(bound.evidence, compare::Evidence::numerical) << bound.reason;
  return value_of(bound) / distance(problem, reference, FormulaField(solution, problem.dimension()));
}

TEST(ReferenceBound, CountsTheGapBetweenFluxAndGradient) {
  // The flux makes R and y(0) vanish, which leaves m alone, and then mostly s.
  EXPECT_THAT(ratio(cube_problem(1), FormulaReference("sin(pi*x)", "0"), 0.0), between(1, 1.11));
  EXPECT_THAT(ratio(cube_problem(1), FormulaReference("t^3*sin(pi*x)", "-6*t*cos(pi*x)/pi"), 0.0), between(1, 3));
}

TEST(ReferenceBound, CoversTheTrueErrorOfCoarseAndFineReferences) {
  for (const char* name : {"paper", "klein_gordon", "breather", "two_modes"})
    for (const double tolerance : {1e-3, 1e-6}) {
      Parameters shipped = shipped_case(name);
      shipped.reference.tolerance = tolerance;
      const auto reference = fem::solve(shipped.problem, shipped.reference);
      EXPECT_GE(ratio(shipped.problem, *reference, shipped.exact_solution.value_or(0.0)), 1) << name << tolerance;
    }
}

TEST(ReferenceBound, CoversSidesOfEveryKindAndMeshes) {
  const Formula solution = formula("sin(x - t)*cos(2*pi*y + 1)");
  Problem box = cube_problem(2, 1, 0.5);
  box.neumann_boundaries = {1};
  box.periodic_directions = {1};
  box.wave_speed = formula("1 + x/2");
  box.nonlinearity = formula("u^3");
  ReferenceOptions options;
  options.tolerance = 1e-4;
  box = solved_by(box, solution);
  EXPECT_THAT(ratio(box, *fem::solve(box, options), solution), between(1, 1000));

  const Formula gentle = formula("sin(x - t)*cos(y)");
  Problem mesh = solved_by(mesh_problem("frame", 2, {}), gentle);
  mesh.neumann_boundaries = {5};
  mesh.boundary_flux = -gentle.derivative(Variable::x2);
  EXPECT_THAT(ratio(mesh, *fem::solve(mesh, options), gentle), between(1, 1000));
}

TEST(ReferenceBound, SeesASourceThatFallsBetweenTheSolversPoints) {
  // The kick gives the first mode the velocity 0.1 √π, and the error in (0.33, 1) the norm 0.06 or more.
  Problem problem = cube_problem(1);
  problem.source = formula("1e3*sin(pi*x)*exp(-((t - 0.3217)/1e-4)^2)");
  EXPECT_GE(value_of(compare::certify_reference(problem, FormulaReference("1e-6*t^2*sin(pi*x)", "0"))), 0.06);
}

TEST(ReferenceBound, IsSmallEnoughToEncloseANetworksError) {
  for (const char* name : {"cubic_2d", "sine_gordon_1d"}) {
    const Parameters shipped = shipped_case(name, {"Reference/Tolerance=1e-9"});
    const auto reference = fem::solve(shipped.problem, shipped.reference);
    EXPECT_LT(value_of(compare::certify_reference(shipped.problem, *reference)), 1e-7) << name;
  }
}

TEST(ReferenceBound, RefusesACurvedDomain) {
  const compare::Bound bound = compare::certify_reference(shipped_case("disc").problem, FormulaReference("0", "0"));
  EXPECT_EQ(bound.status, compare::Status::not_applicable);
  EXPECT_THAT(bound.reason, ::testing::HasSubstr("curved boundary"));
}

} // namespace
} // namespace wavecert::testing::reference_bounds
