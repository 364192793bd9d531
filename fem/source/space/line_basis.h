#pragma once

#include <wavecert/params/quadrature.h>

namespace wavecert::fem {

constexpr unsigned max_degree = 24;

/// The Lagrange polynomials on the Gauss–Lobatto points of [0, 1].
class LineBasis {
public:
  explicit LineBasis(unsigned degree = 1);

  Index size() const { return rule_.points.size(); }
  unsigned degree() const { return static_cast<unsigned>(size() - 1); }
  const LineRule& rule() const { return rule_; }

  /// Entry (i, j) is the derivative of polynomial j at node i.
  const Table& derivative() const { return derivative_; }
  /// Entry (i, j) is polynomial j at points[i].
  Table values(const Array& points) const;
  /// Each polynomial and its derivative at one point.
  void evaluate(double point, double* values, double* slopes) const;

private:
  LineRule rule_;
  Array barycentric_;
  Table derivative_;
};

} // namespace wavecert::fem
