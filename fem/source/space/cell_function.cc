#include "space/cell_function.h"

namespace wavecert::fem {

Interpolation::Interpolation(const LineBasis& basis, const UnitPoints& points) : basis_(basis) {
  for (const Array& axis : points.axes)
    factors_.push_back(basis.values(axis));
  if (points.is_tensor || factors_.size() == 1)
    return;
  if (factors_.size() == 3)
    third_axis_ = std::move(factors_[2]);
  Table products(factors_[0].rows(), basis.size() * basis.size());
  for (Index k = 0; k < products.cols(); ++k)
    products.col(k) = factors_[0].col(k % basis.size()) * factors_[1].col(k / basis.size());
  factors_.resize(1);
  factors_[0] = std::move(products);
}

Table Interpolation::operator()(const Table& nodal) const {
  if (third_axis_.size() == 0)
    return apply_factors(factors_, nodal);
  Table result(third_axis_.rows(), nodal.cols()), layers(third_axis_.rows(), basis_.size());
  for (Index column = 0; column < nodal.cols(); ++column) {
    contract(factors_[0], &nodal(0, column), layers.data(), 1, basis_.size());
    result.col(column) = (layers * third_axis_).rowwise().sum();
  }
  return result;
}

const Table& UnitFunction::derivative(int axis, int other_axis) {
  const auto [entry, is_new] = known_.try_emplace(std::minmax(axis, other_axis));
  if (!is_new)
    return entry->second;
  const LineBasis& basis = interpolation_.basis();
  Table differentiated;
  const Table* source = &nodal_;
  for (const int along : {axis, other_axis})
    if (along >= 0) {
      Table next(nodal_.rows(), nodal_.cols());
      const Index inner = integer_power(basis.size(), along);
      contract(basis.derivative(), source->data(), next.data(), inner, nodal_.size() / (inner * basis.size()));
      differentiated = std::move(next);
      source = &differentiated;
    }
  return entry->second = interpolation_(*source);
}

CellMap::CellMap(const Space& space, Index cell, const Interpolation& interpolation)
    : dimension_(space.dimension()), position_(interpolation, space.shape(cell)) {
  const auto jacobian = [&](unsigned axis, unsigned unit_axis) {
    return position_.derivative(unit_axis % dimension_).col(axis % dimension_);
  };
  inverse_.setOnes(position_.value().rows(), dimension_ * dimension_);
  for (unsigned i = 0; i < dimension_; ++i)
    for (unsigned a = 0; a < dimension_; ++a)
      if (auto cofactor = inverse_.col(a + dimension_ * i); dimension_ == 2)
        cofactor = (i == a ? 1.0 : -1.0) * jacobian(i + 1, a + 1);
      else if (dimension_ == 3)
        cofactor = jacobian(i + 1, a + 1) * jacobian(i + 2, a + 2) - jacobian(i + 1, a + 2) * jacobian(i + 2, a + 1);
  determinant_.setZero(inverse_.rows());
  for (unsigned a = 0; a < dimension_; ++a)
    determinant_ += jacobian(0, a) * inverse_.col(a);
  inverse_.colwise() /= determinant_;
}

CellMap& CellPoints::map() {
  if (!map_)
    map_.emplace(space_, cell_, shape_interpolation_.emplace(space_.shape_basis, points_));
  return *map_;
}

Table CellPoints::derivative(UnitFunction& function, unsigned axis) {
  if (space_.is_box())
    return function.derivative(axis) * (1 / space_.cell_width(axis));
  Table sum = function.derivative(0).colwise() * map().inverse(0, axis);
  for (unsigned a = 1; a < space_.dimension(); ++a)
    sum += function.derivative(a).colwise() * map().inverse(a, axis);
  return sum;
}

// u_ii = Σ_ab ξ_a,i ξ_b,i (u_ab − Σ_k u_k x_k,ab), where a and b are unit axes.
Table CellPoints::second_derivative(UnitFunction& function, unsigned axis) {
  if (space_.is_box())
    return function.derivative(axis, axis) * std::pow(space_.cell_width(axis), -2);
  const unsigned dimension = space_.dimension();
  Table sum = Table::Zero(function.value().rows(), function.value().cols());
  Table bend = Table::Zero(sum.rows(), dimension);
  for (unsigned a = 0; a < dimension; ++a)
    for (unsigned b = 0; b <= a; ++b) {
      const Array factor = (a == b ? 1.0 : 2.0) * map().inverse(a, axis) * map().inverse(b, axis);
      sum += function.derivative(a, b).colwise() * factor;
      bend += map().position().derivative(a, b).colwise() * factor;
    }
  for (unsigned a = 0; a < dimension; ++a) {
    Array factor = Array::Zero(sum.rows());
    for (unsigned k = 0; k < dimension; ++k)
      factor += bend.col(k) * map().inverse(a, k);
    sum -= function.derivative(a).colwise() * factor;
  }
  return sum;
}

UnitPoints unit_tensor_points(const LineRule& rule, unsigned dimension) {
  return {std::vector(dimension, rule.points), true};
}

Array unit_tensor_weights(const LineRule& rule, unsigned dimension) {
  return tensor_rule(std::vector(dimension, rule)).weights;
}

} // namespace wavecert::fem
