#pragma once

#include "formula_network.h"
#include "solved_by.h"
#include "support.h"

#include <wavecert/compare/theorems.h>

namespace wavecert::testing {

/// The problem on (0,1) with T = 1 and no data, with overrides.
inline Parameters unit_interval(const std::vector<std::string>& overrides = {}) {
  std::vector<std::string> all{"Dimension=1", "Lower corner=0", "Upper corner=1", "End time=1"};
  all.insert(all.end(), overrides.begin(), overrides.end());
  return parameters_with(all);
}

/// A network with exact constraints that equals `formula`.
inline std::shared_ptr<const pinn::Network> constrained_to(const Formula& formula, unsigned dimension) {
  return pinn::make_network({{{Eigen::MatrixXd::Ones(1, dimension + 1), Eigen::VectorXd::Zero(1), Activation::tanh},
                              {Eigen::MatrixXd::Zero(1, 1), Eigen::VectorXd::Zero(1), std::nullopt}},
                             formula,
                             Variable::t});
}

/// The residuals, the error and the three bounds of a network against the solution `u`.
struct Trial {
  Trial(const Problem& problem, const pinn::Network& network, const Formula& u = 0.0,
        const std::vector<Index>& grid = {}) {
    const FormulaField solution(u, problem.dimension());
    pinn::TrainingSummary training;
    training.quadrature = grid.empty() ? Quadrature::gauss : Quadrature::midpoint;
    training.points_per_axis = grid;
    residuals = compare::measure_residuals(problem, network);
    error = compare::measure_error(problem, network, solution);
    bounds = compare::theorem_bounds({problem, network, residuals, &solution, &error, &training});
  }
  Trial(const Problem& problem, const std::string& v, const Formula& u = 0.0, const std::vector<Index>& grid = {})
      : Trial(problem, *constrained_to(Formula::parse(v), problem.dimension()), u, grid) {}

  compare::Residuals residuals;
  compare::ErrorNorms error;
  compare::TheoremBounds bounds;
};

inline compare::TheoremBounds bounds_without_solution(const Problem& problem, const std::string& v) {
  const auto network = constrained_to(Formula::parse(v), problem.dimension());
  return compare::theorem_bounds({problem, *network, compare::measure_residuals(problem, *network)});
}

/// NaN, which fails every comparison, if the bound does not apply.
inline double log10_of(const compare::Bound& bound) {
  return bound.log10.value_or(std::nan(""));
}

inline void expect_all_above_the_error(const Trial& trial) {
  for (const auto* bound : {&trial.bounds.theorem_4_6, &trial.bounds.theorem_4_8, &trial.bounds.theorem_4_8_measured})
    EXPECT_GE(log10_of(*bound), std::log10(trial.error.h1_l2)) << bound->reason;
}

inline void expect_not_applicable(const compare::Bound& bound, const std::string& reason) {
  EXPECT_EQ(bound.status, compare::Status::not_applicable);
  EXPECT_EQ(bound.log10, std::nullopt);
  EXPECT_THAT(bound.reason, ::testing::HasSubstr(reason));
}

} // namespace wavecert::testing
