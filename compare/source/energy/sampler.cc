#include "energy/sampler.h"

#include <wavecert/params/parallel.h>

#include <limits>

namespace wavecert::compare::energy {
namespace {

/// The least that is evaluated together, and the most that is held at once unless one time alone has more.
constexpr Index batch_points = 16384, batch_times = 3, held_points = 1 << 20;
constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();

/// Each column of `values`, which holds several times, multiplied by a function of space.
Table scaled(const Eigen::Ref<const Table>& values, const Array& factor) {
  Table result(values.rows(), values.cols());
  for (Index column = 0; column < values.cols(); ++column)
    for (Index begin = 0; begin < values.rows(); begin += factor.size())
      result.col(column).segment(begin, factor.size()) = values.col(column).segment(begin, factor.size()) * factor;
  return result;
}

double weighted_norm(const Eigen::Ref<const Table>& values, const Array& weights) {
  double square = 0;
  for (Index column = 0; column < values.cols(); ++column)
    square += (weights * values.col(column).square()).sum();
  return std::sqrt(square);
}

Interval sampled_range(const Eigen::Ref<const Array>& values) {
  return std::isfinite(values.sum()) ? Interval(values.minCoeff(), values.maxCoeff()) : Interval::whole();
}

/// A Step, and what it adds to the totals of a Measurement.
struct Node {
  Step step;
  Interval values;
  double residual_noise = 0, distance_noise = 0;
};

Node measure_node(const Sample& sample, Index time, const Array& weights, const Array& flux_weights) {
  const auto part = [&](const auto& values) { return values.middleRows(time * weights.size(), weights.size()); };
  Node node;
  node.residual_noise = rounding * weighted_norm(part(sample.terms), weights);
  node.distance_noise =
      rounding * (weighted_norm(part(sample.jets.value), weights) + weighted_norm(part(sample.jets.time), weights));
  node.values = sampled_range(part(sample.jets.value));
  node.step.residual = weighted_norm(part(sample.residual), weights) + node.residual_noise;
  node.step.gap = weighted_norm(part(sample.gap), flux_weights);
  node.step.gap_rate = weighted_norm(part(sample.gap_rate), flux_weights);
  node.step.distance = std::sqrt((weights * part(sample.distance)).sum()) + node.distance_noise;
  node.step.slopes = sampled_range(part(sample.slope));
  return node;
}

} // namespace

Sampler::Sampler(const Problem& problem, const Approximation& approximation, std::unique_ptr<Lifting> lifting)
    : problem_(problem), approximation_(approximation), lifting_(std::move(lifting)),
      pointwise_({problem.nonlinearity, problem.nonlinearity.derivative(Variable::u), problem.source}) {
  std::vector<Formula> formulas = {problem.wave_speed * problem.wave_speed, problem.damping};
  for (unsigned i = 0; i < problem.dimension(); ++i)
    formulas.push_back(formulas[0].derivative(space_variable(i)));
  const Table values = Program(formulas).evaluate(space_time_points(rule(), Array::Zero(1)));
  speed_square_ = values.col(0);
  damping_ = values.col(1);
  speed_square_gradient_ = values.rightCols(problem.dimension());
  if (approximation.correction)
    correction_tables_ = approximation.correction->tabulate_space(rule().axes);
}

Sampler::Raw Sampler::fetch(const Array& times) const {
  return {times, approximation_.field.evaluate_grid(rule(), times, JetOrder::mixed),
          approximation_.reference ? approximation_.reference->flux(rule(), times) : fem::Flux{}};
}

fem::Flux Sampler::natural_flux(const Jets& jets) const {
  fem::Flux flux{scaled(jets.gradient, speed_square_), scaled(jets.gradient_time, speed_square_),
                 Array::Zero(jets.value.size())};
  for (Index i = 0; i < jets.gradient.cols(); ++i) {
    flux.divergence += scaled(jets.space_space.col(i), speed_square_);
    if (problem_.wave_speed.depends_on(space_variable(i)))
      flux.divergence += scaled(jets.gradient.col(i), speed_square_gradient_.col(i));
  }
  return flux;
}

Sample Sampler::finish(Raw raw) const {
  const Array& times = raw.times;
  Jets jets = std::move(raw.jets);
  fem::Flux flux = std::move(raw.flux);
  const Array value = jets.value, velocity = jets.time;
  const bool is_natural = approximation_.reference == nullptr;
  if (is_natural && !lifting_->is_smooth())
    flux = natural_flux(jets);
  lifting_->match_values(jets, times);
  if (approximation_.correction)
    approximation_.correction->subtract(jets, correction_tables_, times);
  if (is_natural && lifting_->is_smooth())
    flux = natural_flux(jets);
  lifting_->match_flux(flux, times);

  const Table pointwise = pointwise_.evaluate(space_time_points(rule(), times), jets.value);
  const Array friction = scaled(jets.time, damping_);
  Sample sample;
  sample.residual = jets.time_time - flux.divergence + friction + pointwise.col(0) - pointwise.col(2);
  sample.terms =
      jets.time_time.abs() + flux.divergence.abs() + friction.abs() + pointwise.col(0).abs() + pointwise.col(2).abs();
  sample.slope = pointwise.col(1);
  sample.distance = (value - jets.value).square() + (velocity - jets.time).square();
  flux.value -= scaled(jets.gradient, speed_square_);
  flux.time -= scaled(jets.gradient_time, speed_square_);
  sample.gap = std::move(flux.value);
  sample.gap_rate = std::move(flux.time);
  sample.jets = std::move(jets);
  return sample;
}

InitialMismatch Sampler::initial_mismatch() const {
  const Array start = Array::Constant(1, just_after_start);
  const Sample first = sample(start);
  const Jets data =
      FormulaField(problem_.initial_displacement, problem_.dimension()).evaluate_grid(rule(), start, JetOrder::first);
  return {first.jets.value - data.value,
          first.jets.time - problem_.initial_velocity.evaluate(space_time_points(rule(), start)),
          first.gap + scaled(first.jets.gradient - data.gradient, speed_square_)};
}

Measurement Sampler::measure(const LineRule& time, const Monitor& monitor) const {
  const Array& weights = rule().weights;
  const Array flux_weights = weights / speed_square_;
  const Index count = time.points.size(),
              batch = std::clamp<Index>(held_points / weights.size(), 1,
                                        std::max(batch_times, batch_points / weights.size()));
  const Index round = std::clamp<Index>(held_points / (batch * weights.size()), 1, thread_count());

  std::vector<Node> nodes(count);
  for (Index begin = 0; begin < count; begin += round * batch) {
    monitor.throw_if_interrupted();
    std::vector<Raw> batches;
    for (Index first = begin; first < std::min(count, begin + round * batch); first += batch)
      batches.push_back(fetch(time.points.segment(first, std::min(batch, count - first))));
    for_each_block(static_cast<Index>(batches.size()), 1, [&](Index b, Index) {
      const Index size = batches[b].times.size();
      const Sample batch_sample = finish(std::move(batches[b]));
      for (Index k = 0; k < size; ++k)
        nodes[begin + b * batch + k] = measure_node(batch_sample, k, weights, flux_weights);
    });
  }

  Measurement result;
  History& history = result.history;
  const InitialMismatch initial = initial_mismatch();
  history.initial_value = weighted_norm(initial.value, weights);
  history.initial_energy =
      std::hypot(weighted_norm(initial.velocity, weights), weighted_norm(initial.flux, flux_weights));
  history.values = nodes.front().values;
  double total = history.initial_value + history.initial_energy;
  for (Index k = 0; k < count; ++k) {
    Node& node = nodes[k];
    node.step.width = time.weights[k];
    history.steps.push_back(node.step);
    history.values = hull(history.values, node.values);
    result.residual_noise = std::hypot(result.residual_noise, std::sqrt(node.step.width) * node.residual_noise);
    result.distance_noise = std::hypot(result.distance_noise, std::sqrt(node.step.width) * node.distance_noise);
    total += node.step.residual + node.step.gap + node.step.gap_rate + node.step.distance;
  }
  if (!std::isfinite(total))
    throw NoCertificate("the residuals are not finite everywhere in the domain and on its boundary");
  return result;
}

} // namespace wavecert::compare::energy
