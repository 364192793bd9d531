#include "training/residuals.h"

#include "kernels/kernels.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/parallel.h>
#include <wavecert/params/point_text.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

namespace wavecert::pinn::fitting {
namespace {

/// weight · (value · v + Σ_j first_j ∂_j v + v_tt − spread · Δv − target), with the second derivatives only if `spread`
/// is set. On a boundary, first_j multiplies the normal's component j if `along_normal` is set.
struct Condition {
  const char* name;
  double weight;
  Formula target;
  Formula value = 0.0;
  std::map<unsigned, Formula> first = {};
  std::optional<Formula> spread = {};
  bool along_normal = false;
};

/// The coefficients of a condition on a batch of points.
struct Coefficients {
  Array target, value;
  Table first, second;

  Table gradient_of(const Jets& jets) const {
    Table gradient(first.rows(), first.cols());
    gradient << jets.gradient, jets.time;
    return gradient;
  }

  Array apply_to(const Jets& jets) const {
    Array sum = value * jets.value + (first * gradient_of(jets)).rowwise().sum();
    if (second.size() > 0)
      sum += jets.time_time + second.col(0) * jets.space_space.rowwise().sum();
    return sum;
  }
};

class RowBuilder {
public:
  RowBuilder(const Problem& problem, const Scales& scales, const Ansatz& ansatz)
      : problem_(problem), scales_(scales), offset_(ansatz.offset, problem.dimension()),
        factor_(ansatz.factor, problem.dimension()) {}

  ResidualRows build(const Condition& condition, const PointSet& set) const {
    const Index first = set.size() * ranks().index / ranks().count;
    const Index count = set.size() * (ranks().index + 1) / ranks().count - first;
    ResidualRows rows = zero_rows(condition, count);
    std::vector<Formula> formulas = {condition.target, condition.value, condition.spread.value_or(0.0)};
    formulas.resize(formulas.size() + problem_.dimension() + 1);
    for (const auto& [axis, coefficient] : condition.first)
      formulas[3 + axis] = coefficient;
    const Program program(formulas);
    for_each_block(count, 1024, [&](Index begin, Index size) {
      fill(condition, program, set.batch(first + begin, size), begin, rows);
    });
    // The filler repeats a point, at which f is defined.
    for (Index row = count; row < rows.positions.rows(); ++row) {
      rows.positions.row(row) = rows.positions.row(0);
      rows.offset[row] = rows.offset[0];
    }
    check_finite(condition, rows);
    return rows;
  }

private:
  ResidualRows zero_rows(const Condition& condition, Index count) const {
    const Index size = (count + kernels::block_size - 1) / kernels::block_size * kernels::block_size;
    const Index inputs = problem_.dimension() + 1;
    const Index second = condition.spread ? size : 0, nonlinear = problem_.nonlinearity.is_zero() ? 0 : second;
    return {Table::Zero(size, inputs), Table::Zero(size, inputs), Table::Zero(second, inputs),
            Array::Zero(size),         Array::Zero(size),         Table::Zero(nonlinear, inputs - 1),
            Array::Zero(nonlinear),    Array::Zero(nonlinear),    Array::Zero(nonlinear)};
  }

  void fill(const Condition& condition, const Program& program, const PointSet::Batch& batch, Index begin,
            ResidualRows& rows) const {
    const Index count = batch.points.rows(), dimension = problem_.dimension();
    const Table values = program.evaluate(batch.points);
    Coefficients coefficients{values.col(0), values.col(1), values.rightCols(dimension + 1), {}};
    if (condition.along_normal)
      coefficients.first.leftCols(dimension) *= batch.normals;
    if (condition.spread) {
      coefficients.second = -values.col(2).replicate(1, dimension + 1);
      coefficients.second.col(dimension) = 1;
    }
    const JetOrder order = condition.spread ? JetOrder::second : JetOrder::first;
    const Jets offset = offset_.evaluate(batch.points, order), factor = factor_.evaluate(batch.points, order);
    const Table factor_gradient = coefficients.gradient_of(factor);
    const Array root = condition.weight * batch.weights.sqrt();

    rows.multiplier.segment(begin, count) = root * coefficients.apply_to(factor);
    rows.shift.segment(begin, count) = root * (coefficients.apply_to(offset) - coefficients.target);
    for (Index axis = 0; axis <= dimension; ++axis) {
      const double stretch = 1 / scales_.half_sides[axis];
      rows.inputs.col(axis).segment(begin, count) = stretch * (batch.points.col(axis) - scales_.center[axis]);
      Array first = coefficients.first.col(axis) * factor.value;
      if (condition.spread) {
        first += 2 * coefficients.second.col(axis) * factor_gradient.col(axis);
        rows.second_order.col(axis).segment(begin, count) =
            stretch * stretch * root * coefficients.second.col(axis) * factor.value;
      }
      rows.first_order.col(axis).segment(begin, count) = stretch * root * first;
    }
    if (rows.positions.rows() > 0) {
      rows.positions.middleRows(begin, count) = batch.points.leftCols(dimension);
      rows.root_weight.segment(begin, count) = root;
      rows.offset.segment(begin, count) = offset.value;
      rows.factor.segment(begin, count) = factor.value;
    }
  }

  /// All ranks throw together, with the point of the first rank that has one.
  void check_finite(const Condition& condition, const ResidualRows& rows) const {
    const Index inputs = rows.inputs.cols();
    Table faults = Table::Zero(inputs + 1, ranks().count);
    const Array sums = rows.multiplier + rows.shift + rows.first_order.rowwise().sum();
    const auto bad = std::find_if(sums.begin(), sums.end(), [](double sum) { return !std::isfinite(sum); });
    if (bad != sums.end())
      faults.col(ranks().index) << scales_.center +
                                       scales_.half_sides * rows.inputs.row(bad - sums.begin()).transpose(),
          1;
    ranks().sum({faults.data(), static_cast<std::size_t>(faults.size())});
    for (Index rank = 0; rank < faults.cols(); ++rank)
      if (faults(inputs, rank) != 0)
        throw InputError(fmt::format("the residual of {} is not finite at {}: a formula of the problem, "
                                     "or a derivative of it, is undefined there. Correct the formula",
                                     condition.name, point_text(faults.col(rank).head(inputs))));
  }

  const Problem& problem_;
  const Scales& scales_;
  FormulaField offset_, factor_;
};

} // namespace

ResidualWeights ResidualWeights::balanced(const Scales& scales) {
  // A condition's share of the error's energy is set against that of the equation's residual over one radian.
  const double rate = scales.frequency, initial = std::sqrt(rate), boundary = std::sqrt(rate * scales.speed);
  return {boundary * rate, boundary, boundary / scales.speed, initial * rate, initial, initial * scales.speed};
}

Residuals make_residuals(const Problem& problem, const Scales& scales, const Ansatz& ansatz,
                         const ResidualWeights& weights, const Sampling& sampling) {
  const unsigned time = problem.dimension();
  const Formula spread = problem.wave_speed * problem.wave_speed;
  Condition equation{"the equation", 1, problem.source, 0.0, {{time, problem.damping}}, spread};
  Condition flux{"the boundary flux", weights.flux, problem.boundary_flux, 0.0, {}, {}, true};
  const std::vector<Condition> dirichlet = {{"the boundary value", weights.boundary, problem.boundary_value, 1.0},
                                            {"the boundary velocity",
                                             weights.boundary_velocity,
                                             problem.boundary_value.derivative(Variable::t),
                                             0.0,
                                             {{time, 1.0}}}};
  std::vector<Condition> initial = {
      {"the initial displacement", weights.initial, problem.initial_displacement, 1.0},
      {"the initial velocity", weights.initial_velocity, problem.initial_velocity, 0.0, {{time, 1.0}}}};
  for (unsigned axis = 0; axis < time; ++axis) {
    const Variable x = space_variable(axis);
    equation.first[axis] = -spread.derivative(x);
    flux.first[axis] = spread;
    initial.push_back({"the initial gradient",
                       weights.initial_gradient,
                       problem.initial_displacement.derivative(x),
                       0.0,
                       {{axis, 1.0}}});
  }

  const TrainingPoints points = training_points(problem, sampling);
  const RowBuilder builder(problem, scales, ansatz);
  Residuals residuals;
  const auto add = [&](const std::vector<Condition>& conditions, const PointSet& set) {
    for (const Condition& condition : conditions)
      residuals.terms.push_back(builder.build(condition, set));
    residuals.points += set.size();
    residuals.rows += set.size() * std::ssize(conditions);
  };
  add({equation}, points.interior);
  if (!ansatz.meets_initial)
    add(initial, points.initial);
  if (!ansatz.meets_dirichlet)
    for (const PointSet& face : points.dirichlet)
      add(dirichlet, face);
  for (const PointSet& face : points.neumann)
    add({flux}, face);
  return residuals;
}

} // namespace wavecert::pinn::fitting
