#include "energy/rigorous/taylor_model.h"

#include "energy/history.h"

#include <limits>
#include <utility>

namespace wavecert::compare::energy {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Covers the rounding of thousands of sums and products of positive numbers, and any underflow.
Size rounded_up(double value, double slope, double curvature) {
  constexpr double factor = 1 + 1e-12, least = 1e-140;
  return {value * factor + least, slope * factor + least, curvature * factor + least};
}

/// The relative error of a sum of `terms` products, in any order, with room to spare.
Size rounding_of(double terms) {
  return {(terms + 2) * 0.51 * std::numeric_limits<double>::epsilon(), 0, 0};
}

/// Of terms of one total degree whose absolute coefficients add up to `mass`.
Size size_of_terms(double mass, Index degree) {
  const auto k = static_cast<double>(degree);
  return rounded_up(mass, mass * k, mass * k * std::abs(k - 1) / 2);
}

double radius(Interval a) {
  return (a - a.middle()).magnitude();
}

unsigned degree_of(const Monomials::Exponents& monomial) {
  return monomial[0] + monomial[1] + monomial[2];
}

} // namespace

Size operator+(const Size& a, const Size& b) {
  return rounded_up(a.value + b.value, a.slope + b.slope, a.curvature + b.curvature);
}

Size operator*(const Size& a, const Size& b) {
  // A factor that is exactly 0 belongs to a constant, and must not turn an unbounded derivative into NaN.
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  return rounded_up(times(a.value, b.value), times(a.value, b.slope) + times(a.slope, b.value),
                    times(a.value, b.curvature) + times(a.slope, b.slope) + times(a.curvature, b.value));
}

Monomials::Monomials(unsigned variable_number, unsigned highest_degree)
    : variables(variable_number), order(highest_degree), indices_(key({order, order, order}) + 1) {
  for (unsigned degree = 0; degree <= order; ++degree) {
    for (unsigned third = 0; third <= (variables > 2 ? degree : 0); ++third)
      for (unsigned second = 0; second + third <= degree; ++second) {
        const Exponents monomial = {degree - second - third, second, third};
        indices_[key(monomial)] = static_cast<std::uint16_t>(exponents.size());
        exponents.push_back(monomial);
        most_factorisations = std::max(most_factorisations, (monomial[0] + 1.0) * (second + 1) * (third + 1));
      }
    counts.push_back(static_cast<Index>(exponents.size()));
  }
  products.resize(exponents.size());
  means.resize(counts.back(), counts.back());
  for (Index i = 0; i < counts.back(); ++i)
    for (Index j = 0; j < counts.back(); ++j) {
      const Exponents &a = exponents[i], &b = exponents[j], sum = {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
      if (degree_of(sum) <= order)
        products[i].push_back(indices_[key(sum)]);
      means(i, j) = (sum[0] | sum[1] | sum[2]) % 2 == 0 ? 1.0 / ((sum[0] + 1) * (sum[1] + 1) * (sum[2] + 1)) : 0;
    }
}

TaylorModel::TaylorModel(const Monomials& monomials, Array coefficients, Size remainder)
    : monomials_(&monomials), coefficients_(std::move(coefficients)), remainder_(remainder),
      masses_(std::ranges::find(monomials.counts, coefficients_.size()) - monomials.counts.begin() + 1) {
  for (Index degree = 0, begin = 0; degree < masses_.size(); begin = monomials.counts[degree++]) {
    masses_[degree] = coefficients_.segment(begin, monomials.counts[degree] - begin).abs().sum();
    size_ = size_ + size_of_terms(masses_[degree], degree);
  }
}

TaylorModel::TaylorModel(const Monomials& monomials, Interval constant)
    : TaylorModel(monomials, Array::Constant(1, constant.middle()), {radius(constant), 0, 0}) {}

TaylorModel::TaylorModel(const Monomials& monomials, unsigned variable, std::span<const Interval> coefficients)
    : TaylorModel(monomials, 0.0) {
  Array kept = Array::Zero(monomials.counts[std::min<std::size_t>(monomials.order, coefficients.size() - 1)]);
  Size rest;
  for (unsigned degree = 0; degree < coefficients.size(); ++degree) {
    const bool is_kept = degree <= monomials.order;
    rest = rest + size_of_terms(is_kept ? radius(coefficients[degree]) : coefficients[degree].magnitude(), degree);
    Monomials::Exponents monomial{};
    monomial.at(variable) = degree;
    if (is_kept)
      kept[monomials.index(monomial)] = coefficients[degree].middle();
  }
  *this = {monomials, std::move(kept), rest};
}

TaylorModel TaylorModel::rough(const Monomials& monomials, Interval range) {
  TaylorModel result(monomials, range);
  result.remainder_.slope = result.remainder_.curvature = infinity;
  return result;
}

Interval TaylorModel::range() const {
  const double reach = (Size{masses_.tail(masses_.size() - 1).sum()} + remainder_).value;
  return std::isfinite(reach + constant_term()) ? Interval(-reach, reach) + constant_term() : Interval::whole();
}

double TaylorModel::root_mean_square() const {
  const Index count = coefficients_.size();
  const double square =
      coefficients_.matrix().dot(monomials_->means.topLeftCorner(count, count) * coefficients_.matrix());
  const Size error = rounding_of(2.0 * static_cast<double>(count)) * size_ * size_;
  return (upper_root(Interval(square) + error.value) + remainder_.value).upper;
}

TaylorModel TaylorModel::derivative(unsigned variable) const {
  Array result = Array::Zero(monomials_->counts[std::max<Index>(0, masses_.size() - 2)]);
  for (Index k = 0; k < coefficients_.size(); ++k)
    if (Monomials::Exponents monomial = monomials_->exponents[k]; const unsigned exponent = monomial[variable]--)
      result[monomials_->index(monomial)] = exponent * coefficients_[k];
  TaylorModel model(*monomials_, std::move(result), {remainder_.slope, 2 * remainder_.curvature, infinity});
  model.remainder_ = model.remainder_ + rounding_of(1) * model.size_;
  return model;
}

TaylorModel TaylorModel::on_face(unsigned variable, bool is_upper) const {
  Array result = Array::Zero(coefficients_.size());
  for (Index k = 0; k < coefficients_.size(); ++k) {
    Monomials::Exponents monomial = monomials_->exponents[k];
    const bool flips = std::exchange(monomial[variable], 0) % 2 == 1 && !is_upper;
    result[monomials_->index(monomial)] += flips ? -coefficients_[k] : coefficients_[k];
  }
  return {*monomials_, std::move(result), remainder_ + rounding_of(monomials_->order) * size_};
}

TaylorModel TaylorModel::sum(const TaylorModel& a, double sign, const TaylorModel& b) {
  Array total = Array::Zero(std::max(a.coefficients_.size(), b.coefficients_.size()));
  total.head(a.coefficients_.size()) = a.coefficients_;
  total.head(b.coefficients_.size()) += sign * b.coefficients_;
  TaylorModel result(a.monomials(), std::move(total), a.remainder_ + b.remainder_);
  result.remainder_ = result.remainder_ + rounding_of(0) * result.size_;
  return result;
}

TaylorModel TaylorModel::combine(const Eigen::Ref<const Eigen::VectorXd>& weights,
                                 std::span<const TaylorModel> models) {
  Index count = 0;
  for (const TaylorModel& model : models)
    count = std::max(count, model.coefficients_.size());
  Array total = Array::Zero(count);
  Size remainder, terms;
  for (Index k = 0; k < weights.size(); ++k) {
    const TaylorModel& model = models[k];
    const Size weight{std::abs(weights[k])};
    total.head(model.coefficients_.size()) += weights[k] * model.coefficients_;
    remainder = remainder + weight * model.remainder_;
    terms = terms + weight * model.size_;
  }
  return {models[0].monomials(), std::move(total), remainder + rounding_of(static_cast<double>(models.size())) * terms};
}

TaylorModel TaylorModel::multiply(const TaylorModel& a, const TaylorModel& b, unsigned order) {
  const Monomials& monomials = a.monomials();
  const Index top = std::min<Index>(order, a.masses_.size() + b.masses_.size() - 2);
  Array product = Array::Zero(monomials.counts[top]);
  for (Index i = 0; i < std::min(a.coefficients_.size(), product.size()); ++i) {
    const double factor = a.coefficients_[i];
    if (factor == 0)
      continue;
    const Index count = std::min(b.coefficients_.size(), monomials.counts[top - degree_of(monomials.exponents[i])]);
    const std::uint16_t* places = monomials.products[i].data();
    for (Index j = 0; j < count; ++j)
      product[places[j]] += factor * b.coefficients_[j];
  }

  Size remainder = a.remainder_ * (b.size_ + b.remainder_) + a.size_ * b.remainder_ +
                   rounding_of(monomials.most_factorisations) * a.size_ * b.size_;
  for (Index degree = top + 1; degree < a.masses_.size() + b.masses_.size() - 1; ++degree) {
    double mass = 0;
    for (Index k = std::max<Index>(0, degree - b.masses_.size() + 1); k < std::min(degree + 1, a.masses_.size()); ++k)
      mass += a.masses_[k] * b.masses_[degree - k];
    remainder = remainder + size_of_terms(mass, degree);
  }
  return {monomials, std::move(product), remainder};
}

TaylorModel TaylorModel::compose(std::span<const Interval> series, double next_coefficient) const {
  Array varying = coefficients_;
  varying[0] = 0;
  const TaylorModel offset(*monomials_, std::move(varying), remainder_);
  const Size reach = offset.size_ + remainder_;

  // Horner's scheme. What is multiplied by the offset k more times needs k orders fewer.
  const auto order = static_cast<unsigned>(series.size() - 1);
  TaylorModel result(*monomials_, series[order]);
  Size lagrange = Size{next_coefficient} * reach;
  for (unsigned k = order; k-- > 0;) {
    result = multiply(offset, result, order - k) + TaylorModel(*monomials_, series[k]);
    lagrange = lagrange * reach;
  }
  result.remainder_ = result.remainder_ + lagrange;
  return result;
}

TaylorModel operator*(const TaylorModel& a, const TaylorModel& b) {
  return TaylorModel::multiply(a, b, a.monomials().order);
}

TaylorModel operator*(Interval factor, const TaylorModel& a) {
  return TaylorModel(a.monomials(), factor) * a;
}

} // namespace wavecert::compare::energy
