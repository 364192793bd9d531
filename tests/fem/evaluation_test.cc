#include "manufactured.h"

#include "result/hdf5_file.h"

#include <wavecert/params/files.h>

namespace wavecert::testing {
namespace {

double jet_distance(const Jets& a, const Jets& b) {
  return largest(a.value - b.value) + largest(a.time - b.time) + largest(a.gradient - b.gradient) +
         largest(a.time_time - b.time_time) + largest(a.space_space - b.space_space) +
         largest(a.gradient_time - b.gradient_time);
}

/// Jets and flux on the cells' rule, on another rule, and at scattered points, against the closed form.
void expect_derivatives(const Manufactured& made, const ReferenceOptions& options, double tolerance) {
  const auto reference = fem::solve(made.problem, options);
  SCOPED_TRACE(made.problem.domain->identity());
  const unsigned dimension = made.problem.dimension();
  const FormulaField exact(made.exact, dimension);
  const Array times = (Array(5) << 0.31, 0, 0.5, 0.32, 0.07).finished();
  const SpaceRule cells = reference->cell_rule(6);
  EXPECT_NEAR(cells.weights.sum() / made.problem.domain->volume(), 1, 1e-4);
  const std::vector<Index> counts(dimension, 7);
  const std::vector<SpacePoints> sets{cells, made.problem.domain->interior_rule(Quadrature::gauss, counts),
                                      made.problem.domain->boundary_rules(Quadrature::gauss, counts).back()};
  for (const SpacePoints& space : sets) {
    const Points points = space_time_points(space, times);
    const Jets wanted = exact.evaluate(points, JetOrder::mixed);
    const Jets found = reference->evaluate_grid(space, times, JetOrder::mixed);
    EXPECT_LT(jet_distance(found, wanted), tolerance);
    EXPECT_LT(jet_distance(found, reference->evaluate(points, JetOrder::mixed)), 1e-7);

    const fem::Flux flux = reference->flux(space, times);
    Formula divergence;
    for (unsigned axis = 0; axis < dimension; ++axis) {
      const Formula component = pow(made.problem.wave_speed, 2.0) * made.exact.derivative(space_variable(axis));
      EXPECT_LT(largest(flux.value.col(axis) - component.evaluate(points)), tolerance);
      EXPECT_LT(largest(flux.time.col(axis) - component.derivative(Variable::t).evaluate(points)), tolerance);
      divergence = divergence + component.derivative(space_variable(axis));
    }
    EXPECT_LT(largest(flux.divergence - divergence.evaluate(points)), tolerance);
  }
}

TEST(Evaluation, GivesAllDerivativesAndTheFlux) {
  const Settings settings{"End time=0.5", "Wave speed=1+x/4"};
  expect_derivatives({"sin(2*x-t)", unit_box(1) + settings}, with_resolution(10, 3, 12, 5), 1e-6);
  expect_derivatives({"sin(2*x+y-z/2-t)", unit_box(3) + settings + Settings{"Upper corner=1,2,0.5"}},
                     with_resolution(9, 2, 10, 5), 1e-4);
  expect_derivatives({"sin(2*x+y-t)", unit_ball(2) + settings}, with_resolution(17, 1, 16, 5), 1e-4);
  expect_derivatives({"sin(x+y-z/2-t)", unit_ball(3) + settings}, with_resolution(12, 1, 6, 3), 1e-2);
  expect_derivatives({"sin(x+y-t)", test_mesh(2, "frame") + settings}, with_resolution(9, 1, 10, 5), 1e-4);
}

TEST(Evaluation, IsNotANumberOutsideACurvedDomain) {
  const auto reference = fem::solve(shipped_case("disc").problem, with_resolution(2, 1, 4, 1));
  Points points(3, 3);
  points << 0.9, 0.9, 0.5, NAN, 0, 0.5, std::cos(0.4), std::sin(0.4), 0.5;
  const Array values = reference->evaluate(points, JetOrder::velocity).value;
  EXPECT_TRUE(values.head(2).isNaN().all());
  EXPECT_NEAR(values[2], 0, 0.05);
}

// On a coarse mesh, where the gradient itself jumps and misses the data.
TEST(Evaluation, IsSmoothInTimeAndItsFluxIsConforming) {
  const Manufactured made("sin(2*pi*y+t)*cos(3*x)+x*t",
                          unit_box(2) + Settings{"Periodic directions=y", "Neumann boundaries=0"}, {"-1"});
  const auto reference = fem::solve(made.problem, with_resolution(2, 2, 8, 2));
  const Array along = Array::LinSpaced(7, 0.03, 0.96), times = Array::Constant(1, 0.3);
  const auto at = [](double coordinate) { return Array::Constant(1, coordinate); };
  const SpacePoints left = tensor_points({at(0.5 - 1e-12), along}), right = tensor_points({at(0.5 + 1e-12), along});
  const auto slope = [&](const SpacePoints& side) {
    return reference->evaluate_grid(side, times, JetOrder::first).gradient;
  };
  const auto flux = [&](const SpacePoints& side) { return reference->flux(side, times).value; };
  EXPECT_GT(largest(slope(left) - slope(right)), 1e-2);
  EXPECT_LT(largest(flux(left) - flux(right)), 1e-9);
  EXPECT_LT(largest(flux(tensor_points({along, at(0)})) - flux(tensor_points({along, at(1)}))), 1e-12);
  EXPECT_LT(largest(flux(tensor_points({at(0), along})).col(0) - times[0]), 1e-12);

  const Array breaks = reference->time_breaks();
  const Jets before = reference->evaluate_grid(left, breaks - 1e-12, JetOrder::velocity);
  const Jets after = reference->evaluate_grid(left, breaks + 1e-12, JetOrder::velocity);
  EXPECT_LT(largest(before.value - after.value) + largest(before.time - after.time), 1e-9);
}

TEST(Storage, KeepsEveryBit) {
  const ScratchFolder folder;
  for (const char* name : {"sine_gordon_1d", "cubic_3d", "disc"}) {
    const Problem problem = shipped_case(name).problem;
    const auto saved = fem::solve(problem, with_resolution(4, 2, 9, 2));
    saved->save(folder / "reference.h5");
    const auto loaded = fem::load_reference(folder / "reference.h5", problem);
    const SpacePoints space{loaded->cell_rule(2).coordinates};
    const Points points = space_time_points(space, Array::LinSpaced(4, 0, problem.end_time));
    EXPECT_EQ(jet_distance(saved->evaluate(points, JetOrder::mixed), loaded->evaluate(points, JetOrder::mixed)), 0);
    EXPECT_EQ(loaded->summary().error_estimate, saved->summary().error_estimate);
    EXPECT_EQ(loaded->summary().shortfall, saved->summary().shortfall);
    EXPECT_EQ(loaded->summary().cells_per_axis, saved->summary().cells_per_axis);
  }
}

const std::filesystem::path format_1 = source_path("tests/data/references/format_1.h5");

TEST(Storage, ReadsFormatOne) {
  const TrueValues truth = true_values("paper");
  const auto reference = fem::load_reference(format_1, shipped_case("paper").problem);
  EXPECT_LT(largest(reference->evaluate(truth.points, JetOrder::velocity).value - truth.value), 1e-3);
  EXPECT_EQ(reference->summary().degree, 6);
}

TEST(Storage, RefusesWhatItCannotTrust) {
  const ScratchFolder folder;
  const Problem problem = shipped_case("paper").problem;
  const auto loading = [&] { fem::load_reference(folder / "bad.h5", problem); };
  EXPECT_THAT(loading, fails_with<InputError>("bad.h5", "no such file"));
  EXPECT_THAT([] { fem::load_reference(format_1, shipped_case("paper", {"Problem/Damping=1"}).problem); },
              fails_with<InputError>("format_1.h5", "another problem", "amping"));

  const std::string bytes = read_bytes(format_1, 1 << 20);
  for (const std::size_t size : {std::size_t{0}, std::size_t{100}, bytes.size() / 2, bytes.size() - 1}) {
    write_file(folder / "bad.h5", bytes.substr(0, size));
    EXPECT_THAT(loading, fails_with<InputError>("bad.h5", "truncated"));
  }

  // A changed byte is either noticed or lies in padding.
  const Points points = random_points(problem, 20);
  const Array intact = fem::load_reference(format_1, problem)->evaluate(points, JetOrder::velocity).value;
  unsigned noticed = 0;
  for (std::size_t place = 0; place < bytes.size(); place += 211) {
    std::string damaged = bytes;
    damaged[place] ^= 0x10;
    write_file(folder / "bad.h5", damaged);
    try {
      const auto reference = fem::load_reference(folder / "bad.h5", problem);
      EXPECT_EQ(largest(reference->evaluate(points, JetOrder::velocity).value - intact), 0) << place;
    } catch (const InputError&) {
      ++noticed;
    }
  }
  EXPECT_GT(noticed, 20);

  {
    fem::Hdf5File file(folder / "bad.h5", fem::Hdf5File::Mode::create);
    file.write_attribute("content", "wavecert reference");
    file.write_attribute("format", Array::Constant(1, 2), true);
  }
  EXPECT_THAT(loading, fails_with<InputError>("bad.h5", "format 2", "newer"));
}

TEST(Storage, ReportsAFileThatCannotBeWritten) {
  const ScratchFolder folder;
  const auto reference = fem::load_reference(format_1, shipped_case("paper").problem);
  EXPECT_THAT([&] { reference->save(folder / "missing/reference.h5"); }, fails_with<ComputationError>("cannot write"));
}

} // namespace
} // namespace wavecert::testing
