#pragma once

#include <wavecert/params/interval.h>

#include <span>

namespace wavecert::compare::energy {

/// Upper bounds on |f|, on every |∂_i f| and on every |∂_i ∂_j f|/2, over the cube [−1, 1]^n.
/// As the series value + slope ε + curvature ε², they add and multiply like the functions. Arithmetic rounds up.
struct Size {
  double value = 0, slope = 0, curvature = 0;
};

Size operator+(const Size& a, const Size& b);
Size operator*(const Size& a, const Size& b);

/// The monomials in up to three variables, ordered by total degree.
struct Monomials {
  using Exponents = std::array<unsigned, 3>;

  Monomials(unsigned variable_number, unsigned highest_degree);

  unsigned variables, order;
  std::vector<Exponents> exponents;
  std::vector<Index> counts;                        ///< how many have at most each degree
  std::vector<std::vector<std::uint16_t>> products; ///< of monomials i and j, while the degree is at most `order`
  Eigen::MatrixXd means;                            ///< of their products over the cube
  double most_factorisations = 0;                   ///< of one monomial into two

  Index index(const Exponents& monomial) const { return indices_[key(monomial)]; }

private:
  std::size_t key(const Exponents& m) const { return (m[2] * (order + 1) + m[1]) * (order + 1) + m[0]; }
  std::vector<std::uint16_t> indices_;
};

/// Encloses a function on the cube, with its first two derivatives: it is a polynomial plus something of at most the
/// Size remainder(). Every operation adds its rounding errors and the terms that it drops to the remainder.
class TaylorModel {
public:
  TaylorModel(const Monomials& monomials, Interval constant);
  /// A polynomial of any degree in one variable.
  TaylorModel(const Monomials& monomials, unsigned variable, std::span<const Interval> coefficients);

  /// Any function with values in `range`, whether smooth or not.
  static TaylorModel rough(const Monomials& monomials, Interval range);

  const Monomials& monomials() const { return *monomials_; }
  const Size& remainder() const { return remainder_; }
  double constant_term() const { return coefficients_[0]; }
  Interval range() const;
  /// An upper bound.
  double root_mean_square() const;

  /// Its remainder bounds one derivative fewer.
  TaylorModel derivative(unsigned variable) const;
  /// The values where `variable` is −1 or 1, continued as a constant in that variable.
  TaylorModel on_face(unsigned variable, bool is_upper) const;

  /// Σ weights[k] · models[k].
  static TaylorModel combine(const Eigen::Ref<const Eigen::VectorXd>& weights, std::span<const TaylorModel> models);
  /// Keeps the terms up to `order`. It is quicker if `a` is the sparser one.
  static TaylorModel multiply(const TaylorModel& a, const TaylorModel& b, unsigned order);
  /// φ of this, from φ's Taylor coefficients at constant_term() and a bound on the next one over range().
  TaylorModel compose(std::span<const Interval> series, double next_coefficient) const;

  friend TaylorModel operator+(const TaylorModel& a, const TaylorModel& b) { return sum(a, 1, b); }
  friend TaylorModel operator-(const TaylorModel& a, const TaylorModel& b) { return sum(a, -1, b); }

private:
  static TaylorModel sum(const TaylorModel& a, double sign, const TaylorModel& b);
  TaylorModel(const Monomials& monomials, Array coefficients, Size remainder);

  const Monomials* monomials_;
  Array coefficients_;
  Size remainder_;
  Array masses_; ///< for each degree, the sum of the absolute coefficients
  Size size_;    ///< of the polynomial
};

TaylorModel operator*(const TaylorModel& a, const TaylorModel& b);
TaylorModel operator*(Interval factor, const TaylorModel& a);

} // namespace wavecert::compare::energy
