#include "equation/wave_system.h"

namespace wavecert::fem {

WaveSystem::WaveSystem(const WaveEquation& equation, const PreconditionerFactory& factory, double step, double accuracy)
    : equation_(equation), partition_(*equation.space.partition), weight_(step * step / 4), accuracy_(accuracy),
      inertia_(equation.mass() * (1 + step / 2 * equation.damping)), force_weights_(equation.shares / equation.mass()),
      source_(equation.source.initial_state()), boundary_value_(equation.boundary_value.initial_state()),
      boundary_flux_(equation.boundary_flux.initial_state()), residual_(inertia_.size()), slope_(inertia_.size()) {
  Array free_mass = equation.shared_mass;
  equation.clear_fixed(free_mass);
  const double total = partition_.sum(free_mass.sum());
  shift_ = total > 0 ? std::max(0.5, 1 + step / 2 * partition_.sum((free_mass * equation.damping).sum()) / total) : 1;
  if (total > 0)
    preconditioner_ = factory(shift_, weight_);
}

double WaveSystem::force_norm(const Array& force) const {
  return std::sqrt(partition_.sum((force_weights_ * force.square()).sum()));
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
  linear_part_ =
      stiff_product_ + inertia_ * acceleration + equation_.mass() * (equation_.damping * velocity - source_.col(0));
  return force_norm(stiff_product_);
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
  residual_ = linear_part_ + equation_.mass() * residual_;
  equation_.clear_fixed(residual_);
  return force_norm(residual_);
}

// The Jacobian is diag(inertia + weight·slope) + weight·K.
bool WaveSystem::find_correction(double tolerance) {
  const Array& mass = equation_.mass();
  equation_.clear_fixed(slope_);
  // A negative diagonal means that the solution grows by a large factor within the step.
  double is_indefinite = 0;
  for (Index node = 0; node < slope_.size(); ++node) {
    slope_[node] = std::isfinite(slope_[node]) ? weight_ * mass[node] * slope_[node] : 0;
    is_indefinite = inertia_[node] + slope_[node] > 0 ? is_indefinite : 1;
  }
  if (partition_.max(is_indefinite) > 0)
    return false;

  const auto dot = [&](const Array& a, const Array& b) { return partition_.sum((equation_.shares * a * b).sum()); };
  linear_change_ = residual_;
  correction_.setZero(mass.size());
  direction_.setZero(mass.size());
  product_.setZero(mass.size());
  double alignment = std::numeric_limits<double>::infinity();
  constexpr unsigned most_iterations = 5000;
  for (unsigned iteration = 0; iteration < most_iterations; ++iteration) {
    preconditioner_.apply(residual_, preconditioned_);
    const double earlier = std::exchange(alignment, dot(residual_, preconditioned_)), kept = alignment / earlier;
    direction_ = preconditioned_ + kept * direction_;
    if (preconditioner_.is_exact) // then (shift·M + weight·K) preconditioned = residual, which saves a product with K
      product_ = residual_ + (inertia_ + slope_ - shift_ * mass) * preconditioned_ + kept * product_;
    else {
      equation_.stiffness.apply(preconditioned_, stiff_product_);
      equation_.clear_fixed(stiff_product_);
      product_ = weight_ * stiff_product_ + (inertia_ + slope_) * preconditioned_ + kept * product_;
    }
    const double length = alignment / dot(direction_, product_);
    if (!(length > 0 && std::isfinite(length)))
      return false;
    correction_ -= length * direction_;
    residual_ -= length * product_;
    if (force_norm(residual_) <= tolerance)
      break;
  }
  linear_change_ = residual_ - linear_change_ - slope_ * correction_;
  return true;
}

void WaveSystem::move(double fraction) {
  *acceleration_ += fraction * correction_;
  displacement_ += fraction * weight_ * correction_;
  linear_part_ += fraction * linear_change_;
}

} // namespace wavecert::fem
