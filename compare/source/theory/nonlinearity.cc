#include "theory/nonlinearity.h"

#include "sampling.h"

#include <wavecert/params/point_text.h>
#include <wavecert/params/program.h>
#include <wavecert/params/regularity.h>

#include <fmt/core.h>

namespace wavecert::compare::paper {
namespace {

/// Σ coefficient(x) |u|^degree, by degree.
using PowerSum = std::map<double, Formula>;

void add_power(PowerSum& sum, double degree, const Formula& coefficient) {
  // Degrees that differ by rounding alone are one degree.
  Formula& entry = sum[std::round(degree * 1e12) / 1e12];
  entry = entry + coefficient;
}

PowerSum product_of(const PowerSum& a, const PowerSum& b) {
  PowerSum product;
  for (const auto& [left_degree, left] : a)
    for (const auto& [right_degree, right] : b)
      add_power(product, left_degree + right_degree, left * right);
  return product;
}

/// An operation with one operand, on a sum of powers.
std::optional<PowerSum> apply_to_powers(const Formula::Node& node, const PowerSum& operand) {
  if (node.operation == Operation::negate)
    return product_of(operand, {{0, -1.0}});
  if (node.operation == Operation::power && node.number >= 1 && node.number <= 16 &&
      node.number == std::floor(node.number)) {
    PowerSum result = operand;
    for (int factors = 1; factors < node.number; ++factors)
      result = product_of(result, operand);
    return result;
  }
  if (operand.size() != 1)
    return std::nullopt;
  const auto& [degree, coefficient] = *operand.begin();
  const auto with_degree = [&node, inner = coefficient](double new_degree) {
    PowerSum result;
    add_power(result, new_degree, apply(node.operation, inner, node.number));
    return result;
  };
  switch (node.operation) {
  case Operation::power:
  case Operation::signed_power: return with_degree(degree * node.number);
  case Operation::sqrt: return with_degree(degree / 2);
  case Operation::abs: return with_degree(degree);
  case Operation::sign: return with_degree(0);
  default: return degree == 0 ? std::optional(with_degree(0)) : std::nullopt;
  }
}

/// The formula as a sum of powers where u has the sign `side`, if it has that form. Each node spends one of `budget`.
std::optional<PowerSum> expand_in_powers(const Formula& formula, double side, int& budget) {
  const Formula::Node& node = formula.root();
  if (!formula.depends_on(Variable::u))
    return PowerSum{{0, formula}};
  if (node.operation == Operation::variable)
    return PowerSum{{1, side}};
  auto left = --budget > 0 ? expand_in_powers(Formula(node.left), side, budget) : std::nullopt;
  if (!left || left->size() > 16)
    return std::nullopt;
  if (!node.right)
    return apply_to_powers(node, *left);

  const auto right = expand_in_powers(Formula(node.right), side, budget);
  if (!right)
    return std::nullopt;
  if (node.operation == Operation::multiply)
    return product_of(*left, *right);
  if (node.operation == Operation::divide) {
    if (right->size() != 1)
      return std::nullopt;
    return product_of(*left, {{-right->begin()->first, 1.0 / right->begin()->second}});
  }
  for (const auto& [degree, coefficient] : *right)
    add_power(*left, degree, node.operation == Operation::add ? coefficient : -coefficient);
  return left;
}

Growth growth_fails(std::string reason) {
  return {.status = AssumptionStatus::fails, .reason = std::move(reason)};
}

/// (A2) for f = positive(x) |u|^degree where u > 0, and negative(x) |u|^degree where u < 0.
Growth growth_of_power(const Problem& problem, const Points& points, double degree, const Formula& positive,
                       const Formula& negative) {
  constexpr unsigned order = least_regularity - 1;
  if (degree < 2)
    return growth_fails(fmt::format("f behaves like |u|^{:g}, which would need r < 1", degree));
  const bool is_polynomial =
      degree == std::floor(degree) && supremum((positive - std::pow(-1, degree) * negative).evaluate(points)) == 0;
  if (degree <= order && !is_polynomial)
    return growth_fails(
        fmt::format("f behaves like |u|^{:g}, and has no continuous third derivative at u = 0", degree));

  Growth growth{.status = AssumptionStatus::met, .reason = {}, .r = degree - 1};
  for (const Formula& coefficient : {positive, negative}) {
    if (const auto kink = coefficient.constant() ? std::nullopt : find_kink(coefficient, problem, order))
      return growth_fails("f is not three times differentiable at " + point_text(*kink, false));
    const Array norms = smooth_norms(coefficient, problem, order);
    const double largest = enclose(coefficient, problem.region()).magnitude();
    if (!norms.allFinite() || !std::isfinite(largest))
      return {.reason = "the dependence of f on x could not be bounded"};
    growth.kappa = std::max(growth.kappa, degree * largest);
    double falling_factorial = 1;
    for (unsigned j = 0; j <= order; ++j) {
      growth.c = std::max({growth.c, growth.kappa, falling_factorial * norms[order - j]});
      falling_factorial *= degree - j;
    }
  }
  growth.reason = fmt::format("f grows like |u|^{:g}, so r = {:g} and c = {:.4g}", degree, growth.r, growth.c);
  return growth;
}

bool may_jump_in_u(const Formula& formula) {
  const Program program({formula});
  return std::ranges::any_of(program.instructions(),
                             [](const auto& step) { return step.operation == Operation::sign; }) &&
         std::ranges::any_of(formula.kink_arguments(),
                             [](const Formula& each) { return each.depends_on(Variable::u); });
}

} // namespace

Growth derive_growth(const Problem& problem) {
  const Formula& f = problem.nonlinearity;
  const Points points = sample_points(problem);
  // With r ≥ 1, the inequality makes both vanish at u = 0.
  for (const auto& [name, formula] : {std::pair{"f", f}, std::pair{"f_u", f.derivative(Variable::u)}}) {
    const Array values = formula.evaluate(points, Array::Zero(points.rows()));
    for (Index i = 0; i < values.size(); ++i)
      if (std::abs(values[i]) > 1e-14)
        return growth_fails(fmt::format("{} must vanish at u = 0, but is {:.4g} there (at {})", name, values[i],
                                        point_text(points.row(i), false)));
  }

  int budget = 10000;
  auto positive = expand_in_powers(f, 1, budget), negative = expand_in_powers(f, -1, budget);
  if (!positive || !negative)
    return {.reason = "f and f_u vanish at u = 0, but f is no sum of powers of u, so r and c were not derived"};
  std::set<double> degrees;
  for (const PowerSum* side : {&*positive, &*negative})
    for (const auto& [degree, coefficient] : *side)
      if (!coefficient.is_zero())
        degrees.insert(degree);

  if (degrees.empty())
    return {.status = AssumptionStatus::met, .reason = "f = 0, so any r and c serve", .r = 1};
  const double lowest = *degrees.begin(), highest = *degrees.rbegin();
  if (lowest != highest)
    return growth_fails(
        fmt::format("f behaves like |u|^{:g} for small u and like |u|^{:g} for large u, and no one r covers both",
                    lowest, highest));
  return growth_of_power(problem, points, lowest, (*positive)[lowest], (*negative)[lowest]);
}

bool nonlinearity_has_kink(const Problem& problem, double range, unsigned order) {
  // f does not depend on t, so t can stand in for u. The margin keeps a kink at the end of the range inside.
  const Formula sweep = (1.01 * range + 1e-9) * (2 / problem.end_time * Formula(Variable::t) - 1.0);
  return find_kink(problem.nonlinearity.substitute(Variable::u, sweep), problem, order).has_value();
}

std::optional<double> lipschitz_constant(const Problem& problem, double range) {
  // The derivative of a formula does not see a jump.
  if (std::isnan(range) ||
      (may_jump_in_u(problem.nonlinearity) && (std::isinf(range) || nonlinearity_has_kink(problem, range, 0))))
    return std::nullopt;
  const double constant =
      enclose(problem.nonlinearity.derivative(Variable::u), problem.region({-range, range})).magnitude();
  return std::isfinite(constant) ? std::optional(constant) : std::nullopt;
}

} // namespace wavecert::compare::paper
