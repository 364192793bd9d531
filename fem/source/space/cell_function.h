#pragma once

#include "space/space.h"

#include <map>

namespace wavecert::fem {

/// Points of the unit cell: the tensor product of `axes`, or else one point for each index of the axes.
struct UnitPoints {
  std::vector<Array> axes;
  bool is_tensor = false;
};

/// Turns values at the nodes of a cell into values at some points of it.
class Interpolation {
public:
  Interpolation(const LineBasis& basis, const UnitPoints& points);

  const LineBasis& basis() const { return basis_; }
  Table operator()(const Table& nodal) const;

private:
  const LineBasis& basis_;
  /// One for each axis. For scattered points, one for the first two axes together, and the third apart.
  std::vector<Table> factors_;
  Table third_axis_;
};

/// Polynomials on the unit cell, one a column, at some points. Each derivative is computed when first asked for.
class UnitFunction {
public:
  UnitFunction(const Interpolation& interpolation, Table nodal)
      : interpolation_(interpolation), nodal_(std::move(nodal)) {}

  const Table& value() { return derivative(-1); }
  /// Along one axis, or two.
  const Table& derivative(int axis, int other_axis = -1);

private:
  const Interpolation& interpolation_;
  Table nodal_;
  std::map<std::pair<int, int>, Table> known_;
};

/// The map x(ξ) from the unit cell to a cell, at some points.
class CellMap {
public:
  /// `interpolation` is for the space's shape_basis.
  CellMap(const Space& space, Index cell, const Interpolation& interpolation);

  UnitFunction& position() { return position_; }
  /// ∂ξ_unit_axis/∂x_axis
  auto inverse(unsigned unit_axis, unsigned axis) const { return inverse_.col(unit_axis + dimension_ * axis); }
  const Array& determinant() const { return determinant_; }

private:
  unsigned dimension_;
  UnitFunction position_;
  Table inverse_;
  Array determinant_;
};

/// Some points of one cell, ready for evaluating functions of the space there.
class CellPoints {
public:
  CellPoints(const Space& space, Index cell, UnitPoints points)
      : space_(space), cell_(cell), points_(std::move(points)), interpolation_(space.basis, points_) {}

  UnitFunction function(Table nodal) const { return {interpolation_, std::move(nodal)}; }
  CellMap& map();

  /// ∂/∂x_axis and ∂²/∂x_axis² of a function().
  Table derivative(UnitFunction& function, unsigned axis);
  Table second_derivative(UnitFunction& function, unsigned axis);

private:
  const Space& space_;
  Index cell_;
  UnitPoints points_;
  Interpolation interpolation_;
  std::optional<Interpolation> shape_interpolation_;
  std::optional<CellMap> map_;
};

/// The tensor product of a rule on [0, 1].
UnitPoints unit_tensor_points(const LineRule& rule, unsigned dimension);
Array unit_tensor_weights(const LineRule& rule, unsigned dimension);

} // namespace wavecert::fem
