#include <wavecert/compare/theorems.h>

#include "norms/layers.h"
#include "sampling.h"
#include "theory/gronwall.h"
#include "theory/hypotheses.h"
#include "theory/stated_norms.h"

#include <fmt/format.h>

namespace wavecert::compare {
namespace paper {
namespace {

/// What all three bounds rest on. The constructor throws NotApplicable.
class Evaluation {
public:
  Evaluation(const TheoremInputs& inputs, const ErrorNorms* error);

  Bound theorem_4_6() const;
  /// Sums the residuals on the midpoint grid, for the two forms of Theorem 4.8.
  void lay_midpoint_grid();
  Bound theorem_4_8_as_stated() const;
  Bound theorem_4_8_measured(const Monitor& monitor) const;

private:
  void settle_boundary_terms(double network_c1_norm);
  Bound theorem_4_8(const PerResidual<Magnitude>& c2_norms, Magnitude gradient, Magnitude velocity) const;
  Bound assemble(PerResidual<ResidualSize> sizes, Magnitude gradient, Magnitude velocity) const;

  const TheoremInputs& inputs_;
  const Problem& problem_;
  const ErrorNorms* error_;
  Gronwall gronwall_;
  double range_ = 0;                   ///< sup|v|
  PerResidual<double> norms_{};        ///< in L²
  PerResidual<bool> is_met_exactly_{}; ///< a boundary term that is left out

  std::vector<Index> grid_;
  bool is_training_grid_ = false;
  PerResidual<Patches> patches_;
  PerResidual<MidpointError> rules_;
  PerResidual<double> sums_{};
};

Evaluation::Evaluation(const TheoremInputs& inputs, const ErrorNorms* error)
    : inputs_(inputs), problem_(inputs.problem), error_(error), gronwall_(problem_, error) {
  const Residuals& residuals = inputs.residuals;
  norms_[pde] = residuals.pde;
  norms_[initial] = residuals.initial;
  norms_[initial_velocity] = residuals.initial_velocity;
  norms_[initial_gradient] = residuals.initial_gradient;
  norms_[boundary_velocity] = residuals.boundary_velocity;
  norms_[boundary_flux] = residuals.boundary_flux;
  std::vector<Index> counts = residuals.settling.points_per_axis;
  if (counts.empty())
    counts = default_midpoint_grid(problem_.dimension());
  if (const auto variable = norms::find_unresolved_layer(problem_, inputs.network, counts, residuals.pde))
    throw NotApplicable(fmt::format("between the points of the quadrature, the network is not finite or changes "
                                    "abruptly in {}, so its residuals are not known",
                                    Formula(*variable).text()));
  for (const Residual residual : {boundary_velocity, boundary_flux}) {
    const double jumps =
        integrate(squared_periodic_jumps(problem_, inputs.network, residual), Quadrature::gauss, counts);
    norms_[residual] = std::hypot(norms_[residual], std::sqrt(jumps));
  }

  const Jets jets = inputs.network.evaluate(sample_points(problem_), JetOrder::first);
  range_ = error ? error->solution_suprema.value + error->error_suprema.value : supremum(jets.value);
  settle_boundary_terms(supremum(jets.value) + supremum(jets.time) + supremum(jets.gradient));
}

/// A boundary term needs sup|∇e| or sup|e_t|. Where that cannot be had, its residual must vanish.
void Evaluation::settle_boundary_terms(double network_c1_norm) {
  const double rounding = 16 * std::numeric_limits<double>::epsilon() * network_c1_norm *
                          std::sqrt(problem_.end_time * problem_.domain->surface());
  for (const Residual residual : {boundary_velocity, boundary_flux}) {
    const bool is_singular = residual == boundary_velocity && has_singular_corner(problem_);
    if (error_ && !is_singular)
      continue;
    if (!(norms_[residual] <= rounding))
      throw NotApplicable(is_singular ? "the network misses the boundary data, and the boundary term needs sup|∇u|, "
                                        "which may be infinite at a corner of this domain"
                                      : "the network misses the boundary data, and the boundary term needs the C1 "
                                        "norm of the error from a reference");
    is_met_exactly_[residual] = true;
  }
}

Bound Evaluation::assemble(PerResidual<ResidualSize> sizes, Magnitude gradient, Magnitude velocity) const {
  for (const Residual residual : all_residuals)
    if (is_met_exactly_[residual])
      sizes[residual] = {};
  Bound bound = gronwall_.bound(sizes, gradient, velocity);
  if (!inputs_.residuals.settling.settled)
    bound.reason = "the quadrature of the residuals did not settle";
  if (is_met_exactly_[boundary_velocity])
    bound.choices["boundary_term"] = "zero, since the network meets the boundary data up to rounding";
  return bound;
}

Bound Evaluation::theorem_4_6() const {
  PerResidual<ResidualSize> sizes;
  for (const Residual residual : all_residuals)
    sizes[residual].sum = Magnitude(norms_[residual]).pow(is_on_boundary(residual) ? 1 : 2);
  const Suprema suprema = error_ ? error_->error_suprema : Suprema{};
  const Magnitude c1 = larger(Magnitude(suprema.value), larger(Magnitude(suprema.time), suprema.gradient));
  Bound bound = assemble(sizes, c1, c1);
  if (error_)
    bound.constants["error_C1"] = c1.value();
  return bound;
}

void Evaluation::lay_midpoint_grid() {
  require_midpoint_estimate(problem_, inputs_.network, range_);
  const pinn::TrainingSummary* training = inputs_.training;
  is_training_grid_ = training && training->quadrature == Quadrature::midpoint &&
                      training->points_per_axis.size() == problem_.dimension() + 1;
  grid_ = is_training_grid_ ? training->points_per_axis : default_midpoint_grid(problem_.dimension());
  patches_ = squared_residuals(problem_, inputs_.network);
  for (const Residual residual : all_residuals) {
    rules_[residual] = midpoint_error(patches_[residual], grid_);
    sums_[residual] = integrate(patches_[residual], Quadrature::midpoint, grid_);
  }
}

Bound Evaluation::theorem_4_8(const PerResidual<Magnitude>& c2_norms, Magnitude gradient, Magnitude velocity) const {
  PerResidual<ResidualSize> sizes;
  std::map<std::string, double> constants;
  for (const Residual residual : all_residuals) {
    if (patches_[residual].empty())
      continue;
    const double power = is_on_boundary(residual) ? 0.5 : 1;
    const Magnitude constant = rules_[residual].constant * c2_norms[residual];
    sizes[residual] = {Magnitude(sums_[residual]).pow(power), (constant * rules_[residual].decay()).pow(power)};
    constants[fmt::format("log10_C{}", residual + 1)] =
        (constant.pow(power) * (residual == initial ? gronwall_.initial_weight() : 1)).log10();
    constants[fmt::format("E_T_{}", residual_names[residual])] = std::sqrt(sums_[residual]);
  }
  Bound bound = assemble(sizes, gradient, velocity);
  bound.constants.merge(constants);
  bound.constants.insert({{"C_Omega", rules_[initial].constant},
                          {"C_Q", rules_[pde].constant},
                          {"C_Sigma", rules_[boundary_velocity].constant},
                          {"M_t", rules_[initial].points},
                          {"M_PDE", rules_[pde].points},
                          {"M_s", rules_[boundary_velocity].points}});
  bound.choices["grid"] = fmt::format("{}, {} points", is_training_grid_ ? "the training grid" : "a midpoint grid",
                                      fmt::join(grid_, " x "));
  return bound;
}

Bound Evaluation::theorem_4_8_as_stated() const {
  const pinn::Perceptron* perceptron = inputs_.network.perceptron();
  if (!perceptron)
    throw NotApplicable("Lemma B.2 covers plain multilayer networks, and this network has another form");
  const NormBounds network = network_norm_bounds(*perceptron, problem_);
  const double nonlinearity = nonlinearity_c2_norm(problem_, range_);
  const double solution = error_ ? error_->solution_suprema.c1() : 0;
  // A C¹ norm bounds each partial derivative, not the gradient's length. Only Lemma B.2 itself has √d to spare.
  const bool is_plain = perceptron->offset.is_zero() && perceptron->factor.constant() == 1.0;
  const Magnitude c1 = (is_plain ? 1 : std::sqrt(problem_.dimension())) * network[1] + solution;
  Bound bound = theorem_4_8(stated_c2_norms(problem_, network, nonlinearity), c1, c1);

  const Architecture architecture = architecture_of(*perceptron);
  bound.constants.insert(
      {{"L", architecture.depth}, {"W", architecture.width}, {"R", architecture.weight}, {"F", nonlinearity}});
  if (error_)
    bound.constants["solution_C1"] = solution;
  for (unsigned n = 1; n <= highest_order; ++n)
    bound.constants[fmt::format("log10_U{}", n)] = network[n].log10();
  bound.choices["norms"] = is_plain ? "Lemma B.2" : "Lemma B.2, with Leibniz's rule for the constraints";
  return bound;
}

Bound Evaluation::theorem_4_8_measured(const Monitor& monitor) const {
  PerResidual<Magnitude> c2_norms;
  std::string raised;
  for (const Residual residual : all_residuals) {
    monitor.throw_if_interrupted();
    if (patches_[residual].empty() || is_met_exactly_[residual])
      continue;
    const double sampled = measure_c2_norm(patches_[residual]);
    // Sampling can miss a narrow peak. The norm is at least what the grid's error against the settled integral implies.
    const double implied = (norms_[residual] * norms_[residual] - sums_[residual]) /
                           (rules_[residual].constant * rules_[residual].decay());
    c2_norms[residual] = larger(Magnitude(sampled), implied < 0 ? 0 : implied);
    if (implied > sampled)
      raised += fmt::format("; raised for {} to cover its L2 norm", residual_names[residual]);
  }
  const Suprema suprema = error_ ? error_->error_suprema : Suprema{};
  Bound bound = theorem_4_8(c2_norms, suprema.gradient, suprema.time);
  if (error_)
    bound.constants["sup_grad_e"] = suprema.gradient;
  bound.choices["norms"] = "numerically evaluated, by finite differences" + raised;
  return bound;
}

/// Runs one step, and turns its NotApplicable into that status for the bounds that depend on it.
void attempt(std::initializer_list<Bound*> dependants, const std::function<void()>& step) {
  try {
    step();
  } catch (const NotApplicable& why) {
    for (Bound* bound : dependants)
      *bound = Bound::not_applicable(why.what());
  }
}

} // namespace
} // namespace paper

TheoremBounds theorem_bounds(const TheoremInputs& inputs, const Monitor& monitor) {
  using paper::attempt;
  monitor.report("evaluating Theorems 4.6 and 4.8");
  TheoremBounds bounds;
  Bound &stated = bounds.theorem_4_8, &measured = bounds.theorem_4_8_measured;
  attempt({&bounds.theorem_4_6, &stated, &measured}, [&] {
    paper::require_energy_identity(inputs.problem, inputs.network);
    std::optional<ErrorNorms> own_error;
    if (inputs.solution && !inputs.error)
      own_error = measure_error(inputs.problem, inputs.network, *inputs.solution, 1e-3, 0, monitor);
    paper::Evaluation evaluation(inputs, own_error ? &*own_error : inputs.error);
    bounds.theorem_4_6 = evaluation.theorem_4_6();

    attempt({&stated, &measured}, [&] {
      evaluation.lay_midpoint_grid();
      attempt({&stated}, [&] { stated = evaluation.theorem_4_8_as_stated(); });
      attempt({&measured}, [&] { measured = evaluation.theorem_4_8_measured(monitor); });
    });
  });
  return bounds;
}

} // namespace wavecert::compare
