#include "manufactured.h"

namespace wavecert::testing {
namespace {

const Settings general_equation{"End time=0.5", "Damping=1+x/2", "Nonlinearity=u^3+x*u"};

/// The L² error falls at order p + 1 when `cells` are doubled, and the estimate never hides the error.
void expect_order_in_space(const Manufactured& made, unsigned degree, unsigned cells) {
  std::array<double, 2> errors{};
  for (const unsigned halvings : {0, 1}) {
    const auto reference = fem::solve(made.problem, with_resolution(degree, cells << halvings, 12, 2));
    const TrueError error = true_error(*reference, made.exact);
    EXPECT_LE(error.h1_l2, 2 * reference->summary().error_estimate);
    errors.at(halvings) = error.l2;
  }
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), degree + 1, 0.35) << "at degree " << degree;
}

TEST(OrderInSpace, OnBoxes) {
  for (const unsigned degree : {1, 2, 3, 4})
    expect_order_in_space({"sin(5*x+1)*cos(t)", unit_box(1) + general_equation}, degree, 6);
  for (const unsigned degree : {1, 2, 3})
    expect_order_in_space({"sin(3*x+4*y-t)", unit_box(2) + general_equation}, degree, 4);
  expect_order_in_space({"sin(3*x+2*y-z-t)", unit_box(3) + general_equation}, 2, 3);
}

TEST(OrderInSpace, WithAVariableWaveSpeed) {
  expect_order_in_space({"sin(3*x+4*y-t)", unit_box(2) + general_equation + Settings{"Wave speed=1+x*y"}}, 3, 4);
}

TEST(OrderInSpace, WithNeumannFacesThatMeet) {
  expect_order_in_space({"sin(3*x+4*y-t)",
                         unit_box(2) + general_equation + Settings{"Wave speed=1+x*y", "Neumann boundaries=1,2"},
                         {"(1+sign(x+y-1))/2", "(sign(x+y-1)-1)/2"}},
                        3, 4);
}

TEST(OrderInSpace, WithPeriodicDirections) {
  expect_order_in_space({"sin(2*pi*x+1-t)*exp(y)", unit_box(2) + Settings{"End time=0.5", "Periodic directions=x"}}, 3,
                        4);
  expect_order_in_space(
      {"sin(2*pi*(x+y)+1-t)", unit_box(2) + Settings{"End time=0.5", "Nonlinearity=u^3", "Periodic directions=x,y"}}, 3,
      4);
}

TEST(OrderInSpace, OnCurvedCells) {
  expect_order_in_space({"sin(2*x+y-t)", unit_ball(2) + general_equation}, 4, 2);
  expect_order_in_space(
      {"sin(2*x+y-t)", unit_ball(2) + general_equation + Settings{"Neumann boundaries=0"}, {"x", "y"}}, 3, 4);
  expect_order_in_space({"sin(2*x+y-z-t)", unit_ball(3) + general_equation}, 3, 2);
}

TEST(OrderInSpace, OnGmshMeshes) {
  expect_order_in_space(
      {"sin(3*x+2*y-t)", test_mesh(2, "frame") + general_equation + Settings{"Neumann boundaries=5"}, {"0", "-1"}}, 3,
      2);
  expect_order_in_space({"sin(3*x+2*y-t)", test_mesh(2, "frame_mixed") + general_equation}, 2, 2);
  expect_order_in_space({"sin(2*x+y-z-t)",
                         test_mesh(3, "brick_tetrahedra") + general_equation + Settings{"Neumann boundaries=3"},
                         {"-1"}},
                        2, 1);
}

TEST(OrderInTime, IsTwoForPlainNewmarkAndItsEstimateIsSharp) {
  const Manufactured made("sin(pi*x)*sin(pi*y)*cos(5*t+1)", unit_box(2) + general_equation);
  std::array<double, 2> errors{};
  for (const unsigned halvings : {0, 1}) {
    const auto reference = fem::solve(made.problem, with_resolution(12, 1, 20 << halvings, 1));
    errors.at(halvings) = true_error(*reference, made.exact).h1_l2;
    EXPECT_NEAR(reference->summary().error_estimate / errors.at(halvings), 1.2, 0.5);
    EXPECT_THAT(reference->summary().shortfall, ::testing::HasSubstr("Time steps"));
  }
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.1);
}

// Given the boundary values as they are, three levels reach an order of less than three on a mesh this fine.
TEST(OrderInTime, SurvivesMovingBoundaryValues) {
  const Manufactured made("sin(2*x-3*t+1)", unit_box(1));
  const auto error = [&](unsigned steps) {
    return true_error(*fem::solve(made.problem, with_resolution(8, 16, steps, 3)), made.exact).h1_l2;
  };
  EXPECT_GT(std::log2(error(12) / error(24)), 4.5);
}

TEST(Preconditioners, GiveTheSameSolution) {
  const Manufactured made("sin(2*pi*x-t)*exp(y)", unit_box(2) + Settings{"Wave speed=1+y", "Nonlinearity=sin(u)",
                                                                         "Periodic directions=x", "End time=0.5"});
  const Points points = random_points(made.problem, 50);
  ReferenceOptions options = with_resolution(5, 10, 3, 2);
  const Array automatic = fem::solve(made.problem, options)->evaluate(points, JetOrder::velocity).time;
  for (const auto kind : {Preconditioner::diagonalisation, Preconditioner::jacobi, Preconditioner::multigrid}) {
    options.preconditioner = kind;
    EXPECT_LT(largest(fem::solve(made.problem, options)->evaluate(points, JetOrder::velocity).time - automatic), 1e-8);
  }
}

TEST(Preconditioners, BandedSolvesALineOrARing) {
  for (const char* ends : {"Neumann boundaries=1", "Periodic directions=x"})
    for (const unsigned cells : {1, 2, 7}) {
      const Manufactured made("sin(2*pi*x-t)", unit_box(1) + Settings{"Wave speed=2+cos(2*pi*x)", ends}, {"1"});
      const Points points = random_points(made.problem, 50);
      const auto velocity = [&](Preconditioner kind) {
        ReferenceOptions options = with_resolution(5, cells, 4, 2);
        options.preconditioner = kind;
        return fem::solve(made.problem, options)->evaluate(points, JetOrder::velocity).time;
      };
      EXPECT_LT(largest(velocity(Preconditioner::banded) - velocity(Preconditioner::jacobi)), 1e-8);
    }
}

TEST(Preconditioners, MultigridWorksOnAMeshWhereDiagonalisationIsRefused) {
  const Manufactured made("sin(x+y-t)", test_mesh(2, "frame") + general_equation);
  ReferenceOptions options = with_resolution(7, 1, 6, 3);
  options.preconditioner = Preconditioner::multigrid;
  EXPECT_LT(true_error(*fem::solve(made.problem, options), made.exact).h1_l2, 1e-5);
  options.preconditioner = Preconditioner::diagonalisation;
  EXPECT_THAT([&] { fem::solve(made.problem, options); }, fails_with<InputError>("Preconditioner", "box"));
}

} // namespace
} // namespace wavecert::testing
