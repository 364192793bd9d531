#include "equation/wave_system.h"

#include "space/node_loops.h"

namespace wavecert::fem {

WaveSystem::WaveSystem(const WaveEquation& equation, const PreconditionerFactory& factory, double step, double accuracy)
    : equation_(equation), partition_(*equation.space.partition), weight_(step * step / 4), accuracy_(accuracy),
      inertia_(equation.mass() * (1 + step / 2 * equation.damping)), force_weights_(equation.shares / equation.mass()),
      source_(equation.source.initial_state()), boundary_value_(equation.boundary_value.initial_state()),
      boundary_flux_(equation.boundary_flux.initial_state()) {
  for (Array* work :
       {&linear_part_, &residual_, &slope_, &correction_, &linear_change_, &preconditioned_, &direction_, &product_})
    work->resize(inertia_.size());
  Array free_mass = equation.shared_mass;
  equation.clear_fixed(free_mass);
  const double total = partition_.sum(free_mass.sum());
  shift_ = total > 0 ? std::max(0.5, 1 + step / 2 * partition_.sum((free_mass * equation.damping).sum()) / total) : 1;
  if (total > 0)
    preconditioner_ = factory(shift_, weight_);
}

template <class Visit>
double WaveSystem::sum(const Visit& visit) const {
  return partition_.sum(sum_over_nodes(inertia_.size(), visit));
}

double WaveSystem::assemble(const Array& velocity, const Array& acceleration) {
  equation_.stiffness.apply(displacement_, stiff_product_);
  if (!equation_.problem.boundary_flux.is_zero()) {
    product_.setZero(displacement_.size());
    for (std::size_t k = 0; k < equation_.neumann.nodes.size(); ++k)
      product_[equation_.neumann.nodes[k]] += equation_.neumann.weights[k] * boundary_flux_(k, 0);
    partition_.add_shared(product_.data());
    stiff_product_ -= product_;
  }
  equation_.clear_fixed(stiff_product_);
  return std::sqrt(sum([&](Index k) {
    linear_part_[k] = stiff_product_[k] + inertia_[k] * acceleration[k] +
                      equation_.mass()[k] * (equation_.damping[k] * velocity[k] - source_(k));
    return squared_force(k, stiff_product_[k]);
  }));
}

Motion WaveSystem::start() {
  Motion motion{equation_.initial_displacement, equation_.initial_velocity, Array::Zero(inertia_.size())};
  displacement_ = motion.displacement;
  assemble(motion.velocity, motion.acceleration);
  if (!std::isfinite(residual()))
    throw StepFailure(0, NewtonResult::Outcome::not_finite, 0);
  motion.acceleration = -residual_ / equation_.mass();
  return motion;
}

void WaveSystem::solve(double time, double step, Motion& motion) {
  equation_.source.advance(source_, time, step);
  equation_.boundary_value.advance(boundary_value_, time, step);
  equation_.boundary_flux.advance(boundary_flux_, time, step);
  for (std::size_t k = 0; k < equation_.fixed.size(); ++k)
    motion.acceleration[equation_.fixed[k]] =
        (boundary_value_(k, 0) - motion.displacement[equation_.fixed[k]]) / weight_;

  acceleration_ = &motion.acceleration;
  displacement_ = motion.displacement + weight_ * motion.acceleration;
  const double terms = assemble(motion.velocity, motion.acceleration);
  // An error e in the acceleration changes u_t by at most T·e, and u by T²·e.
  const double end_time = equation_.problem.end_time;
  const double size = std::sqrt(equation_.squared_norm(displacement_)) / (end_time * end_time) +
                      std::sqrt(equation_.squared_norm(motion.velocity)) / end_time;
  newton_ = std::isfinite(size + terms) ? solve_by_newton(*this, std::max(accuracy_ * size, 1e-15 * terms))
                                        : NewtonResult{NewtonResult::Outcome::not_finite, {}};
  if (newton_.outcome != NewtonResult::Outcome::converged) {
    const Array sizes = motion.displacement.isFinite().select(motion.displacement.abs(), 0);
    throw StepFailure(time, newton_.outcome, partition_.max(sizes.size() > 0 ? sizes.maxCoeff() : 0));
  }
}

double WaveSystem::residual() {
  equation_.nonlinearity.run(0, displacement_.data(), std::array{residual_.data(), slope_.data()});
  for_each_node(inertia_.size(),
                [this](Index k) { residual_[k] = linear_part_[k] + equation_.mass()[k] * residual_[k]; });
  equation_.clear_fixed(residual_);
  return std::sqrt(sum([this](Index k) { return squared_force(k, residual_[k]); }));
}

// The Jacobian is diag(inertia + slope) + weight·K.
bool WaveSystem::find_correction(double tolerance) {
  const Array &mass = equation_.mass(), &shares = equation_.shares;
  const double weight = weight_, shift = shift_;
  equation_.clear_fixed(slope_);
  // A negative diagonal means that the solution grows by a large factor within the step.
  const double negative_entries = sum([&, weight](Index k) {
    const double slope = weight * mass[k] * slope_[k];
    slope_[k] = std::abs(slope) <= std::numeric_limits<double>::max() ? slope : 0;
    linear_change_[k] = residual_[k];
    correction_[k] = direction_[k] = product_[k] = 0;
    return inertia_[k] + slope_[k] > 0 ? 0.0 : 1.0;
  });
  if (negative_entries > 0)
    return false;

  double alignment = std::numeric_limits<double>::infinity(), remaining = alignment;
  constexpr unsigned most_iterations = 5000;
  for (unsigned iteration = 0; iteration < most_iterations && remaining > tolerance; ++iteration) {
    preconditioner_.apply(residual_, preconditioned_);
    const double earlier =
        std::exchange(alignment, sum([&](Index k) { return shares[k] * residual_[k] * preconditioned_[k]; }));
    // Updates the direction and its product with the Jacobian, given weight·K times the preconditioned residual.
    const auto turn = [&, kept = alignment / earlier](Index k, double stiff_product) {
      direction_[k] = preconditioned_[k] + kept * direction_[k];
      product_[k] = stiff_product + (inertia_[k] + slope_[k]) * preconditioned_[k] + kept * product_[k];
      return shares[k] * direction_[k] * product_[k];
    };
    double curvature = 0;
    if (preconditioner_.is_exact) // then (shift·M + weight·K) preconditioned = residual, which saves a product with K
      curvature =
          sum([&, turn, shift](Index k) { return turn(k, residual_[k] - shift * mass[k] * preconditioned_[k]); });
    else {
      equation_.stiffness.apply(preconditioned_, stiff_product_);
      equation_.clear_fixed(stiff_product_);
      curvature = sum([&, turn, weight](Index k) { return turn(k, weight * stiff_product_[k]); });
    }
    const double length = alignment / curvature;
    if (!(length > 0 && std::isfinite(length)))
      return false;
    remaining = std::sqrt(sum([this, length](Index k) {
      correction_[k] -= length * direction_[k];
      residual_[k] -= length * product_[k];
      return squared_force(k, residual_[k]);
    }));
  }
  for_each_node(mass.size(),
                [this](Index k) { linear_change_[k] = residual_[k] - linear_change_[k] - slope_[k] * correction_[k]; });
  return true;
}

void WaveSystem::move(double fraction) {
  for_each_node(inertia_.size(), [this, fraction, weight = weight_](Index k) {
    (*acceleration_)[k] += fraction * correction_[k];
    displacement_[k] += fraction * weight * correction_[k];
    linear_part_[k] += fraction * linear_change_[k];
  });
}

} // namespace wavecert::fem
