#include "result/cell_search.h"

#include <Eigen/LU>

#include <algorithm>

namespace wavecert::fem {
namespace {

constexpr double on_the_face = 1e-10;

/// Fewer dimensions are padded with zeros.
template <class Values>
Eigen::Array3d padded(const Values& values) {
  Eigen::Array3d result = Eigen::Array3d::Zero();
  for (Index axis = 0; axis < values.size(); ++axis)
    result[axis] = values(axis);
  return result;
}

/// The map of a cell at one point, and its Jacobian, with one sum over the nodes for each axis.
void map_point(const Space& space, int cell, const Eigen::Array3d& unit, Eigen::Vector3d& position,
               Eigen::Matrix3d& jacobian) {
  const unsigned dimension = space.dimension();
  const Index size = space.shape_basis.size();
  std::array<std::array<double, max_degree + 1>, 3> values{{{1}, {1}, {1}}}, slopes{};
  for (unsigned axis = 0; axis < dimension; ++axis)
    space.shape_basis.evaluate(unit[axis], values[axis].data(), slopes[axis].data());
  position.setZero();
  jacobian.setIdentity();
  for (unsigned axis = 0; axis < dimension; ++axis) {
    const double* node = &space.shapes(0, cell * dimension + axis);
    Eigen::Vector3d gradient = Eigen::Vector3d::Zero();
    for (Index k = 0; k < (dimension > 2 ? size : 1); ++k)
      for (Index j = 0; j < (dimension > 1 ? size : 1); ++j) {
        double value = 0, slope = 0;
        for (Index i = 0; i < size; ++i, ++node) {
          value += values[0][i] * *node;
          slope += slopes[0][i] * *node;
        }
        position[axis] += value * values[1][j] * values[2][k];
        gradient += Eigen::Vector3d(slope * values[1][j] * values[2][k], value * slopes[1][j] * values[2][k],
                                    value * values[1][j] * slopes[2][k]);
      }
    jacobian.row(axis) = gradient;
  }
}

} // namespace

CellSearch::CellSearch(const Space& space)
    : space_(space), lower_(3, space.cell_count()), upper_(lower_), centres_(lower_) {
  if (space.cell_count() == 0)
    return;
  const bool is_curved = dynamic_cast<const Ball*>(space.domain.get()) != nullptr;
  const double margin = is_curved ? 0.5 / space.shape_basis.degree() : 1e-6;
  for (Index cell = 0; cell < space.cell_count(); ++cell) {
    const Table shape = space.shape(cell);
    const Eigen::Array3d lower = padded(shape.colwise().minCoeff()), upper = padded(shape.colwise().maxCoeff());
    lower_.col(cell) = lower - margin * (upper - lower).maxCoeff();
    upper_.col(cell) = upper + margin * (upper - lower).maxCoeff();
    centres_.col(cell) = padded(shape.colwise().mean());
  }
  origin_ = lower_.rowwise().minCoeff();
  const Eigen::Array3d extent = upper_.rowwise().maxCoeff() - origin_;
  const Eigen::Array<bool, 3, 1> is_used = Eigen::Array3i(0, 1, 2) < static_cast<int>(space.dimension());
  const double width = std::pow(is_used.select(extent, 1).prod() / space.cell_count(), 1.0 / space.dimension());
  bin_counts_ = is_used.select((extent / width).ceil().min(space.cell_count()), 1).cast<int>();
  bin_width_ = extent / bin_counts_.cast<double>();
  bins_.resize(bin_counts_.prod());
  for (int cell = 0; cell < space.cell_count(); ++cell) {
    const Eigen::Array3i first = bin_of(lower_.col(cell)), last = bin_of(upper_.col(cell));
    for (int k = first[2]; k <= last[2]; ++k)
      for (int j = first[1]; j <= last[1]; ++j)
        for (int i = first[0]; i <= last[0]; ++i)
          bins_[bin_number({i, j, k})].push_back(cell);
  }
}

Eigen::Array3i CellSearch::bin_of(const Eigen::Array3d& point) const {
  return ((point - origin_) / bin_width_).max(0).min(bin_counts_.cast<double>() - 1).cast<int>();
}

Index CellSearch::bin_number(const Eigen::Array3i& bin) const {
  return bin[0] + Index{bin_counts_[0]} * (bin[1] + Index{bin_counts_[1]} * bin[2]);
}

CellSearch::Match CellSearch::invert(int cell, const Eigen::Array3d& point) const {
  // Further out, a polynomial of high degree no longer resembles the cell's map.
  const double reach = 1.0 / space_.shape_basis.degree();
  Eigen::Array3d unit = Eigen::Array3d::Constant(0.5);
  Eigen::Vector3d position;
  Eigen::Matrix3d jacobian;
  for (unsigned iteration = 0, clamped = 0; iteration < 30 && clamped < 4; ++iteration) {
    map_point(space_, cell, unit, position, jacobian);
    const Eigen::Array3d change = jacobian.inverse() * (point.matrix() - position), target = unit + change;
    if (!target.allFinite())
      break;
    // The next change would be about the square of this one.
    if (change.abs().maxCoeff() < 1e-8)
      return {cell, target, std::max(0.0, (target - 0.5).abs().maxCoeff() - 0.5)};
    unit = target.max(-reach).min(1 + reach);
    clamped += (unit != target).any() ? 1 : 0;
  }
  return {cell, unit, std::numeric_limits<double>::infinity()};
}

CellSearch::Match CellSearch::find(const Array& point) const {
  Match nowhere{bins_.empty() ? -1 : 0, Eigen::Array3d::Constant(std::numeric_limits<double>::quiet_NaN()),
                std::numeric_limits<double>::infinity()};
  if (bins_.empty() || !point.allFinite())
    return nowhere;
  const Eigen::Array3d place = padded(point);
  std::vector<std::pair<double, int>> candidates;
  for (const int cell : bins_[bin_number(bin_of(place))])
    if ((place >= lower_.col(cell)).all() && (place <= upper_.col(cell)).all())
      candidates.emplace_back((place - centres_.col(cell)).square().sum(), cell);
  std::sort(candidates.begin(), candidates.end());
  Match best = nowhere;
  for (const auto& [distance, cell] : candidates) {
    if (const Match match = invert(cell, place); match.excess < best.excess)
      best = match;
    if (best.excess < on_the_face)
      return best;
  }
  return std::isfinite(best.excess) && space_.domain->contains(point) ? best : nowhere;
}

} // namespace wavecert::fem
