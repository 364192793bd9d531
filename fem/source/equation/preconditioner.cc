#include "equation/preconditioner.h"

#include <wavecert/params/errors.h>

namespace wavecert::fem {
namespace {

/// Its dense eigenproblems grow with the cube of this.
constexpr double most_diagonalised_nodes = 1200;

StepPreconditioner jacobi(const WaveEquation& equation, const Array& diagonal, double shift, double weight) {
  return {[inverse = Array((shift * equation.mass() + weight * diagonal).inverse())](
              const Array& residual, Array& result) { result = inverse * residual; }};
}

/// Of conjugate gradients, to gain the six digits that a step usually needs.
double expected_iterations(double condition) {
  return 1 + 14 / std::log1p(2 / (std::sqrt(condition) - 1));
}

class Chooser {
public:
  Chooser(const WaveEquation& equation, std::optional<Preconditioner> choice)
      : equation_(equation), choice_(choice), diagonal_(equation.stiffness.diagonal()) {
    const Space& space = equation.space;
    Array ratios = diagonal_ / equation.mass();
    equation.clear_fixed(ratios);
    largest_eigenvalue_ = 1.5 * space.partition->max(ratios.size() > 0 ? ratios.maxCoeff() : 0);
    if (!space.is_box() || space.partition->is_distributed())
      return;
    const Table speeds = squared_speeds(space, equation.problem.wave_speed);
    contrast_ = speeds.maxCoeff() / speeds.minCoeff();
    squared_speed_ = std::sqrt(speeds.maxCoeff() * speeds.minCoeff());
    can_diagonalise_ = std::isfinite(contrast_);
    for (const double cells : space.cells_per_axis) {
      line_nodes_ += cells * space.basis.degree();
      can_diagonalise_ = can_diagonalise_ && cells * space.basis.degree() <= most_diagonalised_nodes;
    }
  }

  StepPreconditioner operator()(double shift, double weight) {
    const Preconditioner kind = choice_ ? *choice_ : cheapest(weight / shift);
    if (kind == Preconditioner::jacobi)
      return jacobi(equation_, diagonal_, shift, weight);
    if (kind == Preconditioner::multigrid)
      return multigrid(equation_, shift, weight);
    if (kind == Preconditioner::banded && equation_.space.dimension() > 1)
      throw InputError("Reference/Preconditioner: banded needs a problem in one dimension. Use auto.");
    if (kind == Preconditioner::banded)
      return banded_solver(equation_, shift, weight);
    if (!can_diagonalise_)
      throw InputError("Reference/Preconditioner: diagonalisation needs a box on one rank, with at most 1200 nodes "
                       "along each axis. Use auto.");
    if (!diagonalisation_)
      diagonalisation_ = diagonalisation(equation_, squared_speed_);
    return diagonalisation_(shift, weight);
  }

private:
  // Costs are for one unknown, in units of a multiply-add inside a matrix product.
  Preconditioner cheapest(double weight) const {
    const Space& space = equation_.space;
    const double vector_work = 50, product = 100 + 4.0 * space.dimension() * space.basis.size();
    const double by_jacobi = expected_iterations(1 + weight * largest_eigenvalue_) * (vector_work + product);
    const double by_diagonalisation =
        contrast_ == 1 ? 3 * (2 * vector_work + 2 * line_nodes_)
                       : expected_iterations(contrast_) * (2 * vector_work + 2 * line_nodes_ + product);
    // On a long line, diagonalising means reading a large dense matrix for a single vector.
    if (space.dimension() == 1 && line_nodes_ > 60 && std::isfinite(contrast_))
      return 3 * (vector_work + 500) < by_jacobi ? Preconditioner::banded : Preconditioner::jacobi;
    const double by_multigrid = 20 * (4000 + product);
    if (can_diagonalise_ && by_diagonalisation < std::min(by_jacobi, by_multigrid))
      return Preconditioner::diagonalisation;
    return by_multigrid < by_jacobi ? Preconditioner::multigrid : Preconditioner::jacobi;
  }

  const WaveEquation& equation_;
  std::optional<Preconditioner> choice_;
  Array diagonal_;
  double largest_eigenvalue_ = 0, contrast_ = 1, squared_speed_ = 1, line_nodes_ = 0;
  bool can_diagonalise_ = false;
  PreconditionerFactory diagonalisation_;
};

} // namespace

PreconditionerFactory preconditioners(const WaveEquation& equation, std::optional<Preconditioner> choice) {
  return Chooser(equation, choice);
}

} // namespace wavecert::fem
