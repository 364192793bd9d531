// Fits a Correction: Galerkin's method in space, least squares in time, one slab after the other.
// Nothing here needs to be accurate for the bound to hold, since the residual of v − w is measured afterwards.
#include "energy/error_equation.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace wavecert::compare::energy {
namespace {

/// Products of the discrete eigenfunctions of −(c² φ')' along each axis, with c² averaged over the other axes.
/// They are orthonormal. A matrix of amplitudes has a row for each product, and a column for each time.
class Modes {
public:
  Modes(const Problem& problem, const Sampler& sampler, const std::vector<Matrix>& bases)
      : weights_(sampler.rule().weights), speed_square_(sampler.speed_square()),
        is_separable_(problem.dimension() == 1 || problem.wave_speed.constant()) {
    const std::vector<Array>& axes = sampler.rule().axes;
    for (unsigned i = 0; i < axes.size(); ++i) {
      std::vector<Matrix> means;
      for (unsigned j = 0; j < axes.size(); ++j) {
        const Index count = axes[j].size();
        means.push_back(j == i ? Matrix(Matrix::Identity(count, count))
                               : Matrix(Matrix::Constant(1, count, 1 / problem.domain->sides()[j])));
      }
      const auto gram = [&](const Matrix& table, const Array& density) -> Matrix {
        return table.transpose() * Matrix(transform(means, density.matrix()).asDiagonal() * table);
      };
      const auto tables = tabulate(bases[i], axes[i], problem.domain->lower()[i], problem.domain->upper()[i]);
      const Eigen::GeneralizedSelfAdjointEigenSolver<Matrix> solver(gram(tables[1], weights_ * speed_square_),
                                                                    gram(tables[0], weights_));
      in_basis_.push_back(solver.eigenvectors());
      values_.emplace_back(tables[0] * in_basis_.back());
      slopes_.emplace_back(tables[1] * in_basis_.back());
      Array sums(eigenvalues_.size() * bases[i].cols());
      for (Index k = 0; k < bases[i].cols(); ++k)
        sums.segment(k * eigenvalues_.size(), eigenvalues_.size()) = eigenvalues_ + solver.eigenvalues()[k];
      eigenvalues_ = std::move(sums);
    }
  }

  const Array& eigenvalues() const { return eigenvalues_; }
  Matrix in_basis(const Matrix& amplitudes) const { return transform(in_basis_, amplitudes); }

  /// The function at the points of the rule, or its derivative along `axis`.
  Table evaluate(const Matrix& amplitudes, std::optional<Index> axis = std::nullopt) const {
    return transform(factors(axis), amplitudes);
  }

  /// The integrals of `values` times each mode, or times its derivative along `axis`.
  Matrix test(const Table& values, std::optional<Index> axis = std::nullopt) const {
    std::vector<Matrix> transposes = factors(axis);
    for (Matrix& factor : transposes)
      factor.transposeInPlace();
    return transform(transposes, values.colwise() * weights_);
  }

  /// (c²∇w, ∇φ) for each mode φ.
  Matrix stiffness(const Matrix& amplitudes) const {
    if (is_separable_)
      return eigenvalues_.matrix().asDiagonal() * amplitudes;
    Matrix sum = Matrix::Zero(amplitudes.rows(), amplitudes.cols());
    for (unsigned i = 0; i < values_.size(); ++i)
      sum += test(evaluate(amplitudes, i).colwise() * speed_square_, i);
    return sum;
  }

private:
  std::vector<Matrix> factors(std::optional<Index> axis) const {
    std::vector<Matrix> result = values_;
    if (axis)
      result[*axis] = slopes_[*axis];
    return result;
  }

  Array weights_, speed_square_;
  bool is_separable_;
  std::vector<Matrix> in_basis_, values_, slopes_;
  Array eigenvalues_ = Array::Zero(1);
};

/// For each mode, the polynomial that starts at rest and solves w'' + a w' + λ w = load best, in least squares.
/// Unlike collocation, this stays stable for the modes that oscillate too fast for the polynomial.
class Oscillators {
public:
  /// The rows of `time` are scaled by the roots of the weights, and so are the columns of a load.
  Oscillators(const Tables& time, double damping, Array eigenvalues)
      : free_(time[0].cols() - 2), inertia_((time[2] + damping * time[1]).rightCols(free_)),
        spring_(time[0].rightCols(free_)), eigenvalues_(std::move(eigenvalues)) {
    const Matrix constant = inertia_.transpose() * inertia_, cross = inertia_.transpose() * spring_,
                 linear = cross + cross.transpose(), quadratic = spring_.transpose() * spring_;
    for (const double eigenvalue : eigenvalues_)
      factors_.emplace_back(Matrix(constant + eigenvalue * (linear + eigenvalue * quadratic)));
  }

  Matrix solve(const Matrix& load) const {
    const Matrix inertial = load * inertia_, elastic = load * spring_;
    Matrix result = Matrix::Zero(load.rows(), free_ + 2);
    for (Index k = 0; k < load.rows(); ++k) {
      Eigen::VectorXd solution = inertial.row(k) + eigenvalues_[k] * elastic.row(k);
      factors_[k].solveInPlace(solution);
      result.row(k).tail(free_) = solution;
    }
    return result;
  }

private:
  Index free_;
  Matrix inertia_, spring_;
  Array eigenvalues_;
  std::vector<Eigen::LLT<Matrix>> factors_;
};

/// Generalised conjugate residuals, preconditioned by the oscillators: the residual can only shrink.
void minimise_residual(Matrix& solution, Matrix residual, const std::function<Matrix(const Matrix&)>& operate,
                       const Oscillators& oscillators) {
  constexpr int most_iterations = 12;
  constexpr double stagnation = 0.9, enough = 1e-5;
  const double first_size = residual.norm();
  std::vector<std::pair<Matrix, Matrix>> earlier;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    Matrix direction = oscillators.solve(residual), image = operate(direction);
    for (const auto& [earlier_direction, earlier_image] : earlier) {
      const double overlap = image.cwiseProduct(earlier_image).sum();
      direction -= overlap * earlier_direction;
      image -= overlap * earlier_image;
    }
    const double length = image.norm(), size = residual.norm();
    if (!(length > 0 && std::isfinite(length)))
      return;
    earlier.emplace_back(direction / length, image / length);
    const double step = residual.cwiseProduct(earlier.back().second).sum();
    solution += step * earlier.back().first;
    residual -= step * earlier.back().second;
    if (residual.norm() < enough * first_size || (iteration > 1 && residual.norm() > stagnation * size))
      return;
  }
}

} // namespace

Correction fit_correction(const Problem& problem, const Field& field, const Resolution& degrees,
                          const Monitor& monitor) {
  Correction result{
      problem.domain->lower(), problem.domain->upper(), problem.end_time, {}, time_basis(degrees.slab_points), {}};
  constexpr Index spare_points = 3;
  std::vector<LineRule> axes;
  for (unsigned i = 0; i < problem.dimension(); ++i) {
    result.space_bases.push_back(space_basis(problem, i, degrees.space[i]));
    axes.push_back(line_rule(Quadrature::gauss, degrees.space[i] + spare_points, result.lower[i], result.upper[i]));
  }
  const Sampler sampler(problem, {field}, box_lifting(problem, std::move(axes)));
  const Modes modes(problem, sampler, result.space_bases);
  const Array fractions = sampler.rule().weights / problem.domain->volume();

  const double length = problem.end_time / static_cast<double>(degrees.slabs);
  const LineRule nodes = line_rule(Quadrature::gauss, degrees.slab_points + spare_points, 0, length);
  const Eigen::VectorXd roots = nodes.weights.sqrt();
  Tables time = tabulate(result.slab_basis, nodes.points, 0, length);
  for (Matrix& table : time)
    table = roots.asDiagonal() * table;

  const InitialMismatch initial = sampler.initial_mismatch();
  const auto at_start = tabulate(result.slab_basis, Array::Zero(1), 0, length);
  Matrix start(modes.eigenvalues().size(), 2);
  start << modes.test(initial.value) / at_start[0](0, 0), modes.test(initial.velocity) / at_start[1](0, 1);

  for (Index slab = 0; slab < degrees.slabs; ++slab) {
    monitor.throw_if_interrupted();
    const Sample sample = sampler.sample(nodes.points + length * slab);
    const auto by_time = [&](const double* values) {
      return Eigen::Map<const Table>(values, fractions.size(), nodes.points.size());
    };
    Matrix load = modes.test(by_time(sample.residual.data()));
    if (!problem.is_all_dirichlet())
      for (Index i = 0; i < sample.gap.cols(); ++i)
        load -= modes.test(by_time(sample.gap.col(i).data()), i);

    const auto slope = by_time(sample.slope.data());
    const auto operate = [&](const Matrix& coefficients) -> Matrix {
      const Matrix amplitudes = coefficients * time[0].transpose();
      const Table friction = modes.evaluate(coefficients * time[1].transpose()).colwise() * sampler.damping();
      return coefficients * time[2].transpose() + modes.stiffness(amplitudes) +
             modes.test(friction + slope * modes.evaluate(amplitudes));
    };
    const double mean_slope = (slope.colwise() * fractions).sum() / static_cast<double>(slope.cols());
    const Oscillators oscillators(time, (fractions * sampler.damping()).sum(), modes.eigenvalues() + mean_slope);

    Matrix coefficients = Matrix::Zero(start.rows(), result.slab_basis.cols());
    coefficients.leftCols(2) = start;
    minimise_residual(coefficients, load * roots.asDiagonal() - operate(coefficients), operate, oscillators);
    start = coefficients.middleCols(2, 2);
    result.slabs.push_back(modes.in_basis(coefficients));
    if (slab > 0)
      result.slabs.back().leftCols(2) = result.slabs[slab - 1].middleCols(2, 2);
  }
  return result;
}

} // namespace wavecert::compare::energy
