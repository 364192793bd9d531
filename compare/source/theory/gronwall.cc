#include "theory/gronwall.h"

#include "theory/nonlinearity.h"

#include <fmt/core.h>

#include <numbers>

namespace wavecert::compare::paper {

Gronwall::Gronwall(const Problem& problem, const ErrorNorms* error)
    : end_time_(problem.end_time), surface_(problem.domain->surface()),
      poincare_(problem.domain->diameter() / std::numbers::pi), k_(std::max(1.0, 2 * poincare_ * poincare_)),
      speed_squared_(std::pow(enclose(problem.wave_speed, problem.region()).magnitude(), 2)) {
  const double least_damping = enclose(problem.damping, problem.region()).lower;
  if (!std::isfinite(speed_squared_) || !std::isfinite(least_damping))
    throw NotApplicable("the wave speed or the damping could not be bounded on the domain's bounding box");

  bound_nonlinearity(problem, error);
  if (least_damping < 0) {
    c_hat_ -= 2 * least_damping;
    record_.constants["negative_damping"] = -least_damping;
  }
  record_.constants.insert({{"C_pw", poincare_}, {"K", k_}, {"C_hat", c_hat_}});
  if (problem.wave_speed.constant() != 1.0)
    record_.constants["max_wave_speed"] = std::sqrt(speed_squared_);
}

void Gronwall::bound_nonlinearity(const Problem& problem, const ErrorNorms* error) {
  std::string& choice = record_.choices["C_hat"];
  if (!problem.nonlinearity.depends_on(Variable::u)) {
    choice = "zero, since f does not depend on u";
    return;
  }
  if (!error) {
    const auto constant = lipschitz_constant(problem, std::numeric_limits<double>::infinity());
    if (!constant)
      throw NotApplicable("f has no global Lipschitz constant, so the bound needs sup|u| from a reference");
    c_hat_ = *constant;
    choice = "the global Lipschitz constant of f";
    return;
  }

  const double solution = error->solution_suprema.value, difference = error->error_suprema.value;
  record_.constants.insert({{"sup_u", solution}, {"sup_e", difference}});
  if (const Growth growth = derive_growth(problem); growth.status == AssumptionStatus::met) {
    const double r = growth.r;
    c_hat_ = std::pow(2, r - 1) * growth.kappa * (std::pow(solution, r) + std::pow(difference, r) / (r + 1));
    record_.constants.insert({{"r", r}, {"kappa", growth.kappa}});
    choice = "the paper's formula, since (A2) holds";
    return;
  }
  const auto constant = lipschitz_constant(problem, solution + difference);
  if (!constant)
    throw NotApplicable(fmt::format("no Lipschitz constant of f was found for |u| ≤ {:.4g}", solution + difference));
  c_hat_ = *constant;
  choice = "the Lipschitz constant of f on the range of u and v";
}

Bound Gronwall::bound(const PerResidual<ResidualSize>& sizes, Magnitude gradient, Magnitude velocity) const {
  const auto weights_until = [&](double time) {
    const double boundary = 2 * std::sqrt(time * surface_);
    PerResidual<Magnitude> weights;
    weights[initial_velocity] = weights[pde] = 1;
    weights[initial_gradient] = speed_squared_;
    weights[initial] = initial_weight();
    weights[boundary_velocity] = boundary * speed_squared_ * gradient;
    weights[boundary_flux] = boundary * velocity;
    return weights;
  };
  const auto bracket_until = [&](double time) {
    const auto weights = weights_until(time);
    Magnitude sum;
    for (const Residual residual : all_residuals)
      sum = sum + weights[residual] * (sizes[residual].sum + sizes[residual].remainder);
    return sum;
  };
  const auto amplification_until = [&](double time) {
    return time * Magnitude::exp(time * k_ * (1 + c_hat_ + std::sqrt(time) * initial_weight()));
  };
  const auto bound_until = [&](double time) { return (k_ * bracket_until(time) * amplification_until(time)).sqrt(); };
  if (!bound_until(end_time_).is_finite())
    throw NotApplicable("a residual or a constant of the bound is not finite");

  Bound result = record_;
  result.log10 = bound_until(end_time_).log10();
  const Magnitude bracket = bracket_until(end_time_);
  result.constants["log10_C"] = (k_ * bracket).log10();
  result.constants["log10_amplification"] = amplification_until(end_time_).log10();

  const auto weights = weights_until(end_time_);
  for (const Residual residual : all_residuals) {
    const std::string name = residual_names[residual];
    for (const auto& [key, size] :
         {std::pair{name, sizes[residual].sum}, std::pair{name + "_quadrature", sizes[residual].remainder}})
      if (const Magnitude term = weights[residual] * size; !term.is_zero())
        result.shares[key] = (term / bracket).value();
  }

  constexpr Index times = 64;
  result.log10_over_time.times = Array::LinSpaced(times, end_time_ / times, end_time_);
  result.log10_over_time.values =
      result.log10_over_time.times.unaryExpr([&](double time) { return bound_until(time).log10(); });
  return result;
}

} // namespace wavecert::compare::paper
