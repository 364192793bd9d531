#include "theory/a_priori.h"

#include "theory/nonlinearity.h"
#include "theory/patch.h"

#include <fmt/core.h>

#include <numbers>

namespace wavecert::compare::paper {
namespace {

void record(Statement& statement, std::string key, double value) {
  statement.quantities.push_back({std::move(key), value, Magnitude(value).log10()});
}

void record(Statement& statement, std::string key, Magnitude size) {
  const double value = size.value();
  statement.quantities.push_back(
      {std::move(key), std::isfinite(value) ? std::optional(value) : std::nullopt, size.log10()});
}

double binomial(double n, unsigned k) {
  double result = 1;
  for (unsigned i = 1; i <= k; ++i)
    result = result * (n - k + i) / i;
  return result;
}

Magnitude factorial(double n) {
  return Magnitude::exp(std::lgamma(n + 1));
}

/// The sides of the smallest box with whole corners that holds Ω strictly inside, then ⌈T⌉.
Array enclosing_sides(const Problem& problem) {
  Array sides = Array::Constant(problem.dimension() + 1, std::ceil(problem.end_time));
  sides.head(problem.dimension()) = problem.domain->upper().floor() - problem.domain->lower().ceil() + 2;
  return sides;
}

void record_widths(Statement& statement, const Problem& problem, double k, double n, double resolution) {
  const unsigned d = problem.dimension();
  const Array sides = enclosing_sides(problem);
  record(statement, "first_width",
         3 * std::ceil((k + n - 1) / 2) * binomial(d + k + 1, d + 1) + (resolution - 1) * sides.sum());
  record(statement, "second_width",
         3 * std::ceil((d + n + 1) / 2) * binomial(2 * d + 3, d + 2) * std::pow(resolution, d + 1) * sides.prod());
}

/// κ n, where the weights grow like N ln N + N^κ.
double weight_growth(double d, double k) {
  return std::max((k + 1) * (k + 1), (d + 1) * (d + k + 4));
}

/// C_l λ_l(N) N^(l−k−1), which bounds the network's distance from u in Hˡ.
Magnitude approximation_error(Statement& statement, const Parameters& parameters, const SolutionNorms& norms,
                              unsigned l) {
  const TheoryOptions& options = parameters.theory;
  const double d = parameters.problem.dimension(), k = options.regularity;
  const Magnitude resolution = options.resolution;
  Magnitude c;
  for (unsigned i = 0; i <= l; ++i) {
    const double m = k + 1 - i;
    c = larger(c, (binomial(d + i, i) * factorial(m)).sqrt() / factorial(std::ceil(m / (d + 1))).pow((d + 1) / 2) *
                      Magnitude(3 * std::sqrt(d + 1) / std::numbers::pi).pow(m) * norms.top_seminorm);
  }
  record(statement, fmt::format("C{}", l), c);
  // β grows as C_l falls, but C_l lnˡ β tends to 0.
  if (c.is_zero())
    return c;
  const Magnitude beta =
      Magnitude(2).pow(l * (d + 1)) * 5 * std::max(enclosing_sides(parameters.problem).prod(), d + 1) *
      std::max(norms.suprema.at(l), 1.0) / (std::pow(3, d + 1) * options.slack * (c.log10() < 0 ? c : 1));
  // A huge δ could make the logarithm negative; the proof needs it to be at least 1.
  const double logarithm = std::max(1.0, (beta * resolution.pow(d + k + 4)).log10() * std::numbers::ln10);
  const double lambda = std::pow(2 * logarithm, l) * std::pow(3, d + 1) * (1 + options.slack);
  record(statement, fmt::format("beta{}", l), beta);
  record(statement, fmt::format("lambda{}", l), lambda);
  return c * lambda * resolution.pow(l - k - 1);
}

using ApproximationErrors = std::array<Magnitude, 3>;

/// Bounds ‖f(v) − f(u)‖.
std::optional<Magnitude> nonlinear_term(Statement& statement, const Parameters& parameters, const SolutionNorms& norms,
                                        const ApproximationErrors& errors) {
  const Problem& problem = parameters.problem;
  if (!problem.nonlinearity.depends_on(Variable::u))
    return 0.0;
  const Growth growth = derive_growth(problem);
  const double r = growth.r, gamma = interpolation_exponent(problem.dimension(), r);
  if (growth.status == AssumptionStatus::met && gamma < 1) {
    const auto interpolate = [&](Magnitude h2, Magnitude l2) { return h2.pow(gamma) * l2.pow(1 - gamma); };
    const Magnitude difference = interpolate(errors[2], errors[0]);
    const double constant = parameters.theory.gagliardo_nirenberg;
    const Magnitude c_tilde =
        growth.kappa * Magnitude(2).pow(r - 0.5) * Magnitude(constant).pow(r + 1) *
        (interpolate(norms.h2, norms.l2).pow(2 * r) + difference.pow(2 * r) / ((r + 1) * (r + 1))).sqrt();
    record(statement, "gamma", gamma);
    record(statement, "C_tilde", c_tilde);
    statement.notes.push_back(fmt::format("The Gagliardo-Nirenberg constant is taken to be {:g}.", constant));
    return c_tilde * difference;
  }
  if (const auto constant = lipschitz_constant(problem, std::numeric_limits<double>::infinity())) {
    record(statement, "lipschitz_constant", *constant);
    statement.notes.emplace_back("The global Lipschitz constant of f takes the place of (A2).");
    return *constant * errors[0];
  }
  statement.notes.emplace_back("There is no bound on the PDE residual: f needs (A2) and (4.6), or a global Lipschitz "
                               "constant.");
  return std::nullopt;
}

std::optional<Magnitude> pde_bound(Statement& statement, const Parameters& parameters, const SolutionNorms& norms,
                                   const ApproximationErrors& errors) {
  const Problem& problem = parameters.problem;
  const auto nonlinear = nonlinear_term(statement, parameters, norms, errors);
  if (!nonlinear)
    return std::nullopt;
  const auto largest = [&](const Formula& formula) { return enclose(formula, problem.region()).magnitude(); };
  const Formula stiffness = problem.wave_speed * problem.wave_speed;
  double slope = 0;
  for (unsigned axis = 0; axis < problem.dimension(); ++axis)
    slope = std::hypot(slope, largest(stiffness.derivative(space_variable(axis))));
  const Magnitude bound = (1 + largest(stiffness) * std::sqrt(problem.dimension())) * errors[2] +
                          (largest(problem.damping) + slope) * errors[1] + *nonlinear;
  if (bound.is_finite())
    return bound;
  statement.notes.emplace_back("There is no bound on the PDE residual: a or c could not be bounded.");
  return std::nullopt;
}

/// C_{Ω_T} of the trace inequality, on a convex domain.
double trace_constant(const Problem& problem) {
  const Domain& domain = *problem.domain;
  // On any convex set, volume ÷ surface is a lower bound on the radius of the largest ball inside.
  const double radius =
      problem.box() || problem.ball() ? domain.sides().minCoeff() / 2 : domain.volume() / domain.surface();
  const double diameter = std::hypot(domain.diameter(), problem.end_time);
  return std::sqrt(2 * std::max(2 * diameter, problem.dimension() + 1.0) / std::min(radius, problem.end_time / 2));
}

/// Records the bound on each residual, and returns their sum if all six have one.
std::optional<Magnitude> record_residual_bounds(Statement& statement, const Parameters& parameters,
                                                const SolutionNorms& norms) {
  const Problem& problem = parameters.problem;
  record(statement, "solution_l2", norms.l2);
  record(statement, "solution_h2", norms.h2);
  record(statement, "solution_top_seminorm", norms.top_seminorm);
  record(statement, "solution_w2_infinity", norms.suprema[2]);
  ApproximationErrors errors;
  for (unsigned l = 0; l < errors.size(); ++l)
    errors[l] = approximation_error(statement, parameters, norms, l);

  auto sum = pde_bound(statement, parameters, norms, errors);
  if (sum)
    record(statement, "pde", *sum);
  if (!problem.domain->is_convex()) {
    statement.notes.emplace_back("The other residuals have no bound: the trace constant needs a convex domain.");
    return std::nullopt;
  }
  const double trace = trace_constant(problem);
  record(statement, "C_trace", trace);
  for (const auto& [key, error] : {std::pair{"boundary", errors[1]},
                                   {"boundary_velocity", errors[2]},
                                   {"initial", errors[1]},
                                   {"initial_velocity", errors[2]},
                                   {"initial_gradient", std::sqrt(problem.dimension()) * errors[2]}}) {
    record(statement, key, trace * error);
    if (sum)
      sum = *sum + trace * error;
  }
  return sum;
}

Statement corollary_4_3(const Parameters& parameters, Magnitude rate) {
  Statement statement{"corollary_4_3", "Corollary 4.3: the order of that network's squared training error"};
  const double d = parameters.problem.dimension();
  const double n = parameters.training.points_per_axis.value_or(default_midpoint_grid(d).front());
  Magnitude order = rate.square();
  record(statement, "network_term", order);
  for (const auto& [name, points, dimension] : {std::tuple{"M_PDE", std::pow(n, d + 1), d + 1},
                                                {"M_s", 2 * d * std::pow(n, d), d},
                                                {"M_t", std::pow(n, d), d}}) {
    const double term = std::pow(points, -2 / dimension);
    record(statement, name, points);
    record(statement, fmt::format("{}_term", name), term);
    order = order + term;
  }
  record(statement, "order", order);
  statement.notes.push_back(
      fmt::format("For a midpoint grid with {} points an axis. The paper gives no constant for this order.", n));
  return statement;
}

} // namespace

std::vector<Statement> approximation_statements(const Parameters& parameters,
                                                const std::optional<SolutionNorms>& norms) {
  const TheoryOptions& options = parameters.theory;
  const double k = options.regularity, resolution = options.resolution;
  Statement theorem{"theorem_4_1", "Theorem 4.1: a tanh network with two hidden layers and small residuals exists"};
  record(theorem, "k", k);
  record(theorem, "N", resolution);
  record(theorem, "n", static_cast<double>(options.growth_order));
  record(theorem, "delta", options.slack);
  record_widths(theorem, parameters.problem, k, options.growth_order, resolution);
  record(theorem, "weight_exponent", weight_growth(parameters.problem.dimension(), k) / options.growth_order);
  const auto sum = norms ? record_residual_bounds(theorem, parameters, *norms) : std::nullopt;

  Statement corollary{"corollary_4_2", "Corollary 4.2: that network's generalisation error"};
  const Magnitude rate = std::pow(std::log(resolution), 2) * Magnitude(resolution).pow(1 - k);
  record(corollary, "order", rate);
  if (sum)
    record(corollary, "bound", *sum);
  else
    corollary.notes.emplace_back("There is no bound, since Theorem 4.1 has none on some residual.");
  return {theorem, corollary, corollary_4_3(parameters, rate)};
}

Statement theorem_4_9(const Parameters& parameters) {
  const double d = parameters.problem.dimension(), eta = 2 * (18 * d + 55), accuracy = parameters.theory.accuracy;
  const double k = parameters.theory.accuracy_regularity.value_or(2 * eta);
  if (k <= eta)
    throw InputError(fmt::format("Theory/Accuracy regularity is {}, but Theorem 4.9 needs more than {} in {} "
                                 "dimensions. Raise it, or set it to auto.",
                                 k, eta, d));
  Statement statement{"theorem_4_9", "Theorem 4.9: sizes for an error of the order epsilon"};
  const double resolution = std::pow(accuracy, -1 / (k - eta));
  const double admitted = std::max(6.0, std::ceil(resolution));
  const Growth growth = derive_growth(parameters.problem);
  record(statement, "epsilon", accuracy);
  record(statement, "k", k);
  record(statement, "eta", eta);
  record(statement, "N", admitted);
  record(statement, "L", std::max(3.0, std::ceil((growth.r + 1) / 24)));
  record(statement, "R", resolution * std::log(1 / accuracy));
  // The proof takes n so large that the weights grow like N ln N.
  record_widths(statement, parameters.problem, k, weight_growth(d, k), admitted);
  for (const auto& [key, power] : {std::pair{"M_PDE", d + 1}, {"M_s", 2 * d}, {"M_t", d}})
    record(statement, key, Magnitude(resolution).pow(power * (k - 2)));
  statement.notes.emplace_back("As stated in the paper, with its misprints corrected. Its proof is incomplete, and "
                               "assumes that training finds the global minimum.");
  return statement;
}

std::vector<Statement> network_statements(const Architecture& architecture) {
  Statement derivatives{"lemma_b_2", "Lemma B.2: bounds on the network's derivatives up to order n"};
  record(derivatives, "L", architecture.depth);
  record(derivatives, "W", architecture.width);
  record(derivatives, "R", architecture.weight);
  for (unsigned n = 1; n <= highest_order; ++n)
    record(derivatives, fmt::format("U{}", n), lemma_b2(architecture, n));

  Statement values{"lemma_b_3", "Lemma B.3: a bound on the network's values"};
  if (const auto bound = lemma_b3(architecture))
    record(values, "U0", *bound);
  else
    values.notes.emplace_back("The lemma needs a bounded activation. Without one, Lemma B.2 bounds only derivatives.");
  return {derivatives, values};
}

} // namespace wavecert::compare::paper
