#include "energy/rigorous/patches.h"

#include "energy/history.h"
#include "energy/rigorous/series.h"

#include <wavecert/params/parallel.h>

namespace wavecert::compare::energy {
namespace {

/// On one of equal `pieces`, the function that is linear from `first` to `last` over all of them.
TaylorModel linear_piece(const Monomials& monomials, unsigned variable, Index piece, Index pieces, Interval first,
                         Interval last) {
  const Interval half = (last - first) / static_cast<double>(2 * pieces);
  return {monomials, variable, std::array{first + half * static_cast<double>(2 * piece + 1), half}};
}

/// Sums a tensor of functions against `basis`, over its slowest index.
std::vector<TaylorModel> contract(const std::vector<TaylorModel>& tensor, const std::vector<TaylorModel>& basis) {
  const std::size_t stride = tensor.size() / basis.size();
  std::vector<TaylorModel> sums(stride, TaylorModel(basis[0].monomials(), 0.0));
  for (std::size_t k = 0; k < tensor.size(); ++k)
    sums[k % stride] = sums[k % stride] + basis[k / stride] * tensor[k];
  return sums;
}

} // namespace

Patches::Patches(const Problem& problem, const Monomials& monomials, std::vector<Index> pieces)
    : problem_(problem), monomials_(monomials), pieces_(std::move(pieces)), coordinates_(pieces_.size()) {
  const Region region = problem.region();
  for (unsigned i = 0; i < pieces_.size(); ++i) {
    const Interval side = region[column_variable(i, problem.dimension())];
    sides_.push_back(Interval(side.upper) - side.lower);
    for (Index piece = 0; piece < pieces_[i]; ++piece)
      coordinates_[i].push_back(linear_piece(monomials, i, piece, pieces_[i], side.lower, side.upper));
  }
}

Index Patches::count() const {
  return problem_.dimension() == 1 ? pieces_[0] : pieces_[0] * pieces_[1];
}

std::vector<TaylorModel> Patches::inputs(Index patch, const TaylorModel& time) const {
  std::vector<TaylorModel> result;
  for (unsigned i = 0; i < problem_.dimension(); patch /= pieces_[i++])
    result.push_back(coordinates_[i][patch % pieces_[i]]);
  result.push_back(time);
  return result;
}

Patches::Function Patches::make(const std::function<TaylorModel(Index)>& on_patch) const {
  Function function(count(), TaylorModel(monomials_, 0.0));
  for_each_block(count(), 1, [&](Index patch, Index) { function[patch] = on_patch(patch); });
  return function;
}

TaylorModel Patches::derivative(const TaylorModel& model, unsigned variable) const {
  return (Interval(2) / width(variable)) * model.derivative(variable);
}

double Patches::norm(const std::function<double(Index)>& root_mean_square) const {
  Array means(count());
  for_each_block(count(), 1, [&](Index patch, Index) { means[patch] = root_mean_square(patch); });
  Interval square = 0;
  for (const double mean : means)
    square = square + Interval(mean) * mean;
  for (unsigned i = 0; i < problem_.dimension(); ++i)
    square = square * width(i);
  return upper_root(square).upper;
}

void Patches::impose(const FaceCondition& condition, Function& function, const TaylorModel& time) const {
  const unsigned axis = condition.axis;
  const Index pieces = pieces_[axis], stride = axis == 0 ? 1 : pieces_[0];
  const FormulaModel data(condition.data);
  for_each_block(count() / pieces, 1, [&](Index line, Index) {
    const Index first = axis == 0 ? line * pieces : line;
    const auto trace = [&](unsigned side) {
      return function[first + side * (pieces - 1) * stride].on_face(axis, side);
    };
    std::vector<TaylorModel> on_face = inputs(first, time);
    on_face[axis] = {monomials_, (condition.side == 0U ? problem_.domain->lower() : problem_.domain->upper())[axis]};
    const TaylorModel mismatch = condition.side ? trace(*condition.side) - data(on_face) : trace(1) - trace(0);
    for (Index k = 0; k < pieces; ++k) {
      TaylorModel& model = function[first + k * stride];
      model = model - linear_piece(monomials_, axis, k, pieces, condition.at_lower, condition.at_upper) * mismatch;
    }
  });
}

CorrectionModel::CorrectionModel(const Correction& correction, const Monomials& monomials,
                                 const std::vector<Index>& pieces)
    : correction_(correction), bases_(pieces.size()) {
  for (unsigned i = 0; i < pieces.size(); ++i) {
    const bool is_time = i + 1 == pieces.size();
    const Index count = is_time ? pieces[i] / static_cast<Index>(correction.slabs.size()) : pieces[i];
    bases_[i].resize(count);
    for_each_block(count, 1, [&](Index piece, Index) {
      for (const Series& polynomial :
           polynomials_on_piece(is_time ? correction.slab_basis : correction.space_bases[i], piece, count))
        bases_[i][piece].emplace_back(monomials, i, polynomial);
    });
  }
}

void CorrectionModel::subtract(Patches::Function& function, Index step) const {
  const auto per_slab = static_cast<Index>(bases_.back().size());
  const Matrix coefficients = correction_.slabs[step / per_slab].transpose();
  std::vector<TaylorModel> in_time;
  for (Index k = 0; k < coefficients.cols(); ++k)
    in_time.push_back(TaylorModel::combine(coefficients.col(k), bases_.back()[step % per_slab]));

  const auto& rows = bases_[bases_.size() - 2];
  const std::size_t columns = function.size() / rows.size();
  for_each_block(static_cast<Index>(rows.size()), 1, [&](Index row, Index) {
    const std::vector<TaylorModel> on_row = contract(in_time, rows[row]);
    for (std::size_t column = 0; column < columns; ++column) {
      TaylorModel& model = function[row * columns + column];
      model = model - (bases_.size() == 2 ? on_row : contract(on_row, bases_[0][column]))[0];
    }
  });
}

} // namespace wavecert::compare::energy
