#include "training/optimizers.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

namespace wavecert::pinn::fitting {
namespace {

/// The loss along a line. `slope` is its derivative.
struct LinePoint {
  double length = 0, loss = 0, slope = 0;
  Vector gradient = {};
};

/// Where the cubic through two points has its minimum, kept well between them.
double interpolate(const LinePoint& a, const LinePoint& b) {
  const double width = b.length - a.length;
  const double bend = a.slope + b.slope - 3 * (b.loss - a.loss) / width;
  const double root = std::copysign(std::sqrt(bend * bend - a.slope * b.slope), width);
  const double fraction = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
  return a.length + width * (std::isfinite(fraction) ? std::clamp(fraction, 0.1, 0.9) : 0.5);
}

/// A point that meets the strong Wolfe conditions, or else the lowest that was found.
LinePoint search_line(Loss& loss, const Parameters& parameters, const Vector& direction, const LinePoint& start,
                      double length) {
  LinePoint low = start;
  std::optional<LinePoint> high;
  for (int attempt = 0; attempt < 25; ++attempt) {
    LinePoint point{length};
    point.loss = loss.gradient(parameters + length * direction, point.gradient);
    point.slope = 2 * point.gradient.dot(direction);
    if (!(point.loss <= start.loss + 1e-4 * length * start.slope && point.loss < low.loss)) {
      high = std::move(point);
    } else {
      if (std::abs(point.slope) <= -0.9 * start.slope)
        return point;
      if (point.slope * (high ? high->length - low.length : 1) >= 0)
        high = std::move(low);
      low = std::move(point);
    }
    length = high ? interpolate(low, *high) : 4 * length;
  }
  return low;
}

/// The two-loop recursion.
Vector lbfgs_direction(const OptimizerMemory& memory) {
  const std::deque<Vector>& pairs = memory.vectors;
  Vector direction = -memory.gradient;
  if (pairs.empty())
    return direction;
  std::vector<double> shares(pairs.size()), curvatures(pairs.size());
  for (Index k = std::ssize(pairs) - 2; k >= 0; k -= 2) {
    curvatures[k] = pairs[k].dot(pairs[k + 1]);
    shares[k] = pairs[k].dot(direction) / curvatures[k];
    direction -= shares[k] * pairs[k + 1];
  }
  direction *= curvatures[pairs.size() - 2] / pairs.back().squaredNorm();
  for (std::size_t k = 0; k < pairs.size(); k += 2)
    direction += (shares[k] - pairs[k + 1].dot(direction) / curvatures[k]) * pairs[k];
  return direction;
}

void know_gradient(Loss& loss, const Parameters& parameters, OptimizerMemory& memory, unsigned iteration) {
  if (memory.gradient.size() == 0)
    memory.loss = loss.gradient(parameters, memory.gradient);
  require_finite(memory.loss + memory.gradient.sum(), iteration);
}

std::optional<double> lbfgs_step(Loss& loss, Eigen::Ref<Vector> parameters, OptimizerMemory& memory,
                                 unsigned iteration) {
  constexpr std::size_t most_pairs = 50;
  know_gradient(loss, parameters, memory, iteration);
  const Vector direction = lbfgs_direction(memory);
  const LinePoint start{0, memory.loss, 2 * memory.gradient.dot(direction)};
  const double length = memory.vectors.empty() ? start.loss / -start.slope : 1;
  LinePoint end = start.slope < 0 ? search_line(loss, parameters, direction, start, length) : start;
  if (end.length == 0) {
    if (memory.vectors.empty())
      return std::nullopt;
    memory.vectors.clear();
    return lbfgs_step(loss, parameters, memory, iteration);
  }
  parameters += end.length * direction;
  // The test is relative, so that the method does not depend on the scale of the loss.
  if (end.slope - start.slope > -1e-10 * start.slope) {
    memory.vectors.emplace_back(end.length * direction);
    memory.vectors.emplace_back(end.gradient - memory.gradient);
  }
  while (memory.vectors.size() > 2 * most_pairs)
    memory.vectors.pop_front();
  memory.gradient = std::move(end.gradient);
  return memory.loss = end.loss;
}

} // namespace

void require_finite(double value, unsigned iteration) {
  if (!std::isfinite(value))
    throw ComputationError(fmt::format(
        "the training loss or its derivative is not finite in iteration {}. The likely cause is a nonlinearity that is "
        "undefined, or overflows, at the network's values; with Adam it may be too large a Training/Learning rate",
        iteration));
}

Stepper lbfgs_stepper() {
  return lbfgs_step;
}

Stepper adam_stepper(double learning_rate) {
  return [learning_rate](Loss& loss, Eigen::Ref<Vector> parameters, OptimizerMemory& memory, unsigned iteration) {
    constexpr double mean_decay = 0.9, square_decay = 0.999;
    know_gradient(loss, parameters, memory, iteration);
    memory.vectors.resize(2, Vector::Zero(parameters.size()));
    Vector &mean = memory.vectors[0], &square = memory.vectors[1];
    mean = mean_decay * mean + (1 - mean_decay) * memory.gradient;
    square = square_decay * square + (1 - square_decay) * memory.gradient.cwiseAbs2();
    const Array spread = (square.array() / (1 - std::pow(square_decay, iteration))).sqrt();
    // Adam's ε is relative here, for the same reason as in L-BFGS.
    const double epsilon = std::max(1e-8 * spread.maxCoeff(), std::numeric_limits<double>::min());
    parameters.array() -= learning_rate / (1 - std::pow(mean_decay, iteration)) * mean.array() / (spread + epsilon);
    memory.loss = loss.gradient(parameters, memory.gradient);
    require_finite(memory.loss, iteration);
    return std::optional(memory.loss);
  };
}

} // namespace wavecert::pinn::fitting
