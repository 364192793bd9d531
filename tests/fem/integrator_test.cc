#include "manufactured.h"

#include "equation/wave_system.h"
#include "space/grid.h"
#include "time/time_basis.h"

namespace wavecert::testing {
namespace {

/// ü + u̇/2 + u³ = g, with the solution u = cos t.
class Duffing final : public fem::SecondOrderSystem, private fem::NonlinearSystem {
public:
  fem::Motion start() override { return {Array::Ones(1), Array::Zero(1), -Array::Ones(1)}; }
  void solve(double time, double step, fem::Motion& motion) override {
    time_ = time;
    step_ = step;
    motion_ = &motion;
    ASSERT_EQ(fem::solve_by_newton(*this, 1e-14).outcome, fem::NewtonResult::Outcome::converged);
  }

private:
  double position() const { return motion_->displacement[0] + step_ * step_ / 4 * motion_->acceleration[0]; }
  double defect() const {
    return motion_->acceleration[0] * (1 + step_ / 4) + motion_->velocity[0] / 2 + std::pow(position(), 3) +
           std::cos(time_) + std::sin(time_) / 2 - std::pow(std::cos(time_), 3);
  }
  double residual() override { return std::abs(defect()); }
  bool find_correction(double) override {
    correction_ = -defect() / (1 + step_ / 4 + 0.75 * std::pow(step_ * position(), 2));
    return true;
  }
  void move(double fraction) override { motion_->acceleration[0] += fraction * correction_; }

  double time_ = 0, step_ = 0, correction_ = 0;
  fem::Motion* motion_ = nullptr;
};

double duffing_error(Index steps, unsigned levels) {
  const Array weights = fem::extrapolation_weights(levels);
  double sum = 0;
  for (Index level = 1; level <= levels; ++level) {
    Duffing system;
    fem::Newmark newmark(system, 2, level * steps);
    newmark.advance_to(level * steps);
    sum += weights[level - 1] * newmark.motion().displacement[0];
  }
  return std::abs(sum - std::cos(2));
}

TEST(Newmark, HasOrderTwoAndGainsTwoWithEachLevel) {
  for (const unsigned levels : {1, 2, 3})
    EXPECT_NEAR(std::log2(duffing_error(16, levels) / duffing_error(32, levels)), 2 * levels, 0.1);
}

/// atan(x) = 0, on which undamped Newton runs away from |x| > 1.4; with an offset of 2 there is no root.
struct Arctangent final : fem::NonlinearSystem {
  Arctangent(double start, double added) : x(start), offset(added) {}
  double residual() override { return std::abs(std::atan(x) + offset); }
  bool find_correction(double) override {
    correction = -(std::atan(x) + offset) * (1 + x * x);
    return true;
  }
  void move(double fraction) override { x += fraction * correction; }
  double x, offset, correction = 0;
};

TEST(Newton, IsDampedAndGivesUp) {
  Arctangent far(10, 0), rootless(0, 2), undefined(NAN, 0);
  EXPECT_EQ(fem::solve_by_newton(far, 1e-12).outcome, fem::NewtonResult::Outcome::converged);
  EXPECT_LE(std::abs(far.x), 1e-12);
  EXPECT_EQ(fem::solve_by_newton(rootless, 1e-12).outcome, fem::NewtonResult::Outcome::diverged);
  EXPECT_EQ(fem::solve_by_newton(undefined, 1e-12).outcome, fem::NewtonResult::Outcome::not_finite);
}

/// One run of plain Newmark on a small mesh.
struct SingleRun {
  SingleRun(const Settings& settings, Index steps)
      : problem(parameters_with(unit_box(2) + settings).problem),
        equation(problem, fem::plain_data(problem), fem::make_space(problem, {3, 2}, 4)),
        system(equation, fem::preconditioners(equation, {}), problem.end_time / steps, 1e-14),
        newmark(system, problem.end_time, steps) {}

  Problem problem;
  fem::WaveEquation equation;
  fem::WaveSystem system;
  fem::Newmark newmark;
};

TEST(Newton, ConvergesQuadraticallyOnALongStep) {
  SingleRun run({"Nonlinearity=u^3", "Initial displacement=8*sin(pi*x)*sin(pi*y)", "End time=0.4"}, 1);
  run.newmark.advance_to(1);
  const std::vector<double>& residuals = run.system.last_newton_result().residuals;
  // The last residuals above rounding.
  const auto end = std::find_if(residuals.begin(), residuals.end(), [](double residual) { return residual < 1e-10; });
  ASSERT_GE(end - residuals.begin(), 4);
  EXPECT_NEAR(std::log(end[-1] / end[-2]) / std::log(end[-2] / end[-3]), 2, 0.2);
}

TEST(Newmark, ConservesEnergyWithoutDampingOrNonlinearity) {
  SingleRun run({"Wave speed=1+x*y", "Neumann boundaries=1", "Initial displacement=x*y*(1-y)",
                 "Initial velocity=sin(5*x)*sin(pi*y)", "End time=50"},
                500);
  const auto energy = [&] {
    const fem::Motion& motion = run.newmark.motion();
    Array force;
    run.equation.stiffness.apply(motion.displacement, force);
    return run.equation.squared_norm(motion.velocity) + (force * motion.displacement).sum();
  };
  const double initial = energy();
  for (const Index steps : {1, 37, 500}) {
    run.newmark.advance_to(steps);
    EXPECT_NEAR(energy() / initial, 1, 1e-11);
  }
}

TEST(TimeBasis, ReproducesPolynomialsOnUnevenBreaks) {
  const fem::TimeBasis basis{Array::LinSpaced(9, 1, 2).square(), 6};
  const auto derivative = [](double time, int order) {
    return std::array{1, 11, 110}.at(order) * std::pow(time - 2.5, 11 - order);
  };
  for (const double time : {1.0, 1.1, 2.3, 3.9, 4.0})
    for (const int order : {0, 1, 2}) {
      const Index piece = basis.piece(time), first = basis.first_column(piece);
      const Table weights = basis.weights(piece, Array::Constant(1, time), order);
      double sum = 0;
      for (Index k = 0; k < basis.width(); ++k)
        sum += weights(k) * derivative(basis.breaks[(first + k) / 2], k % 2);
      EXPECT_NEAR(sum, derivative(time, order), 1e-8);
    }
}

TEST(Contract, EqualsPlainSumsForAllSmallSizes) {
  for (const Index inner : {1, 2, 3, 7, 8, 9, 17, 25, 33, 41})
    for (Index rows = 1; rows <= 42; ++rows) {
      const Index terms = rows == 5 ? 350 : 1 + rows % 7, outer = 1 + rows % 9;
      const Table matrix = Table::Random(rows, terms);
      const Array in = Array::Random(inner * terms * outer), start = Array::Random(inner * rows * outer);
      Array sums = Array::Zero(start.size()), set = start, added = start;
      for (Index k = 0; k < sums.size(); ++k)
        for (Index term = 0; term < terms; ++term)
          sums[k] += matrix(k / inner % rows, term) * in[k % inner + inner * (term + terms * (k / inner / rows))];
      fem::contract(matrix, in.data(), set.data(), inner, outer);
      fem::contract(matrix, in.data(), added.data(), inner, outer, true);
      ASSERT_LT(largest(set - sums) + largest(added - start - sums), 1e-12) << inner << ", " << rows;
    }
}

} // namespace
} // namespace wavecert::testing
