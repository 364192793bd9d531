#pragma once

#include "energy/polynomials.h"

#include <wavecert/params/field.h>

namespace wavecert::compare::energy {

/// A function w on a box that has zero boundary data, and is a polynomial on each of some equal slabs in time and C¹
/// across them. The bound holds for any such w, and is the sharper the closer w is to the error.
struct Correction {
  Array lower, upper;
  double end_time = 0;
  std::vector<Matrix> space_bases;
  Matrix slab_basis;
  /// For each slab, a row for each product of the space_bases and a column for each polynomial of the slab_basis.
  /// Its first two columns equal columns 2 and 3 of the slab before.
  std::vector<Matrix> slabs;

  /// The space_bases at the points along each axis.
  std::vector<Tables> tabulate_space(const std::vector<Array>& axes) const;
  /// Subtracts w from jets on the product of those points and of ascending `times`.
  void subtract(Jets& jets, const std::vector<Tables>& space, const Array& times) const;
};

} // namespace wavecert::compare::energy
