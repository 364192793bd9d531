#include "energy/rigorous/series.h"

// FLINT 3 absorbed Arb.
#if __has_include(<flint/arb_hypgeom.h>)
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#else
#include <arb_hypgeom.h>
#include <arb_poly.h>
#endif

namespace wavecert::compare::energy {
namespace {

/// Owns a value of Arb, and passes for a pointer to it.
template <class Value, void (*initialise)(Value*), void (*clear)(Value*)>
class Owner {
public:
  Owner() { initialise(&value_); }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() { clear(&value_); }

  operator Value*() { return &value_; }
  Value* operator->() { return &value_; }

private:
  Value value_;
};

using Real = Owner<arf_struct, arf_init, arf_clear>;
using RealBall = Owner<arb_struct, arb_init, arb_clear>;
using Polynomial = Owner<arb_poly_struct, arb_poly_init, arb_poly_clear>;

Series enclose_coefficients(Polynomial& polynomial, slong count) {
  Series series(count);
  Real lower, upper;
  for (slong k = 0; k < std::min(count, polynomial->length); ++k) {
    arb_get_interval_arf(lower, upper, polynomial->coeffs + k, 64);
    series[k] = arb_is_finite(polynomial->coeffs + k) != 0
                    ? Interval(arf_get_d(lower, ARF_RND_FLOOR), arf_get_d(upper, ARF_RND_CEIL))
                    : Interval::whole();
  }
  return series;
}

/// From tanh' = 1 − tanh², which is tighter on a wide ball than a quotient of series.
void tanh_series(Polynomial& result, RealBall& place, slong count, slong bits) {
  arb_poly_fit_length(result, count);
  _arb_poly_set_length(result, count);
  arb_ptr terms = result->coeffs;
  arb_tanh(terms, place, bits);
  for (slong k = 1; k < count; ++k) {
    arb_dot(terms + k, nullptr, 1, terms, 1, terms + k - 1, -1, k, bits);
    arb_add_si(terms + k, terms + k, k == 1 ? 1 : 0, bits);
    arb_div_si(terms + k, terms + k, k, bits);
  }
}

/// The integral of (1 + x²)^−½.
void asinh_series(Polynomial& result, Polynomial& x, slong count, slong bits) {
  RealBall value;
  arb_poly_mullow(result, x, x, count, bits);
  arb_poly_add_si(result, result, 1, bits);
  arb_poly_rsqrt_series(result, result, count, bits);
  arb_poly_integral(result, result, bits);
  arb_asinh(value, x->coeffs, bits);
  arb_poly_set_coeff_arb(result, 0, value);
}

} // namespace

Series function_series(Operation operation, double exponent, Interval place, unsigned count) {
  constexpr slong bits = 64;
  Real lower, upper;
  RealBall ball, power;
  Polynomial x, result;
  arf_set_d(lower, place.lower);
  arf_set_d(upper, place.upper);
  arb_set_interval_arf(ball, lower, upper, bits);
  arb_poly_set_coeff_si(x, 1, 1);
  arb_poly_set_coeff_arb(x, 0, ball);
  arb_set_d(power, operation == Operation::sqrt ? 0.5 : exponent);
  switch (operation) {
  case Operation::sqrt:
  case Operation::power: arb_poly_pow_arb_series(result, x, power, count, bits); break;
  case Operation::exp: arb_poly_exp_series(result, x, count, bits); break;
  case Operation::log: arb_poly_log_series(result, x, count, bits); break;
  case Operation::sin: arb_poly_sin_series(result, x, count, bits); break;
  case Operation::cos: arb_poly_cos_series(result, x, count, bits); break;
  case Operation::tan: arb_poly_tan_series(result, x, count, bits); break;
  case Operation::asin: arb_poly_asin_series(result, x, count, bits); break;
  case Operation::acos: arb_poly_acos_series(result, x, count, bits); break;
  case Operation::atan: arb_poly_atan_series(result, x, count, bits); break;
  case Operation::sinh: arb_poly_sinh_series(result, x, count, bits); break;
  case Operation::cosh: arb_poly_cosh_series(result, x, count, bits); break;
  case Operation::erf: arb_hypgeom_erf_series(result, x, count, bits); break;
  case Operation::tanh: tanh_series(result, ball, count, bits); break;
  case Operation::asinh: asinh_series(result, x, count, bits); break;
  default: throw std::logic_error("the operation has no power series");
  }
  return enclose_coefficients(result, count);
}

std::vector<Series> polynomials_on_piece(const Eigen::MatrixXd& basis, Index piece, Index pieces) {
  // Ball arithmetic loses 1.3 bits in each step of the recurrence.
  const slong count = basis.rows(), bits = 128 + 2 * count;
  RealBall number;
  Polynomial x, term;
  const auto set_ratio = [&](slong numerator, slong denominator) -> RealBall& {
    arb_set_si(number, numerator);
    arb_div_si(number, number, denominator, bits);
    return number;
  };
  arb_poly_set_coeff_arb(x, 0, set_ratio(2 * piece + 1 - pieces, pieces));
  arb_poly_set_coeff_arb(x, 1, set_ratio(1, pieces));

  std::vector<Polynomial> legendre(count);
  arb_poly_one(legendre[0]);
  arb_poly_set(legendre[1], x);
  for (slong k = 1; k + 1 < count; ++k) {
    arb_poly_mul(term, x, legendre[k], bits);
    arb_poly_scalar_mul(legendre[k + 1], term, set_ratio(2 * k + 1, k + 1), bits);
    arb_poly_scalar_mul(term, legendre[k - 1], set_ratio(k, k + 1), bits);
    arb_poly_sub(legendre[k + 1], legendre[k + 1], term, bits);
  }

  std::vector<Series> result;
  for (Index column = 0; column < basis.cols(); ++column) {
    Polynomial sum;
    for (slong k = 0; k < count; ++k)
      if (basis(k, column) != 0) {
        arb_set_d(number, basis(k, column));
        arb_poly_scalar_mul(term, legendre[k], number, bits);
        arb_poly_add(sum, sum, term, bits);
      }
    result.push_back(enclose_coefficients(sum, std::max<slong>(1, sum->length)));
  }
  return result;
}

} // namespace wavecert::compare::energy
