#include "energy/faces.h"
#include "energy/lifting.h"

namespace wavecert::compare::energy {
namespace {

using Column = Eigen::Ref<Array>;

/// A FaceCondition on a tensor grid.
struct Face {
  unsigned axis;
  Index stride, count; ///< of the axis in the grid
  std::optional<Index> end;
  Array profile;
  double slope;
  SpacePoints points;
  FormulaField data;

  /// The value at the end, or the jump between the ends.
  Array trace(const Column& values) const {
    Array result(values.size() / count);
    for (Index line = 0; line * stride < result.size(); ++line) {
      const auto at = [&](Index k) { return values.segment((line * count + k) * stride, stride); };
      if (end)
        result.segment(line * stride, stride) = at(*end);
      else
        result.segment(line * stride, stride) = at(count - 1) - at(0);
    }
    return result;
  }

  void subtract(Column values, const Array& mismatch, const Array& factors) const {
    for (Index line = 0; line * stride < mismatch.size(); ++line)
      if (stride == 1)
        values.segment(line * count, count) -= mismatch[line] * factors;
      else
        for (Index k = 0; k < count; ++k)
          values.segment((line * count + k) * stride, stride) -= factors[k] * mismatch.segment(line * stride, stride);
  }

  /// Makes the trace of `values` equal to `target`, and returns what it was off by.
  Array match(const Column& values, const Array& target) const {
    Array mismatch = trace(values) - target;
    subtract(values, mismatch, profile);
    return mismatch;
  }

  /// The same, and updates the derivative along the axis.
  void match(const Column& values, const Array& target, const Column& derivative) const {
    subtract(derivative, match(values, target), Array::Constant(count, slope));
  }
};

class BoxLifting final : public Lifting {
public:
  BoxLifting(const Problem& problem, SpaceRule grid) : Lifting(std::move(grid)) {
    for (const FaceCondition& condition : value_conditions(problem))
      value_faces_.push_back(make_face(condition));
    for (const FaceCondition& condition : flux_conditions(problem))
      flux_faces_.push_back(make_face(condition));
  }

  bool is_smooth() const override { return true; }

  void match_values(Jets& jets, const Array& times) const override {
    for (const Face& face : value_faces_) {
      const Jets data = face.data.evaluate_grid(face.points, times, JetOrder::mixed);
      face.match(jets.value, data.value, jets.gradient.col(face.axis));
      face.match(jets.time, data.time, jets.gradient_time.col(face.axis));
      face.match(jets.time_time, data.time_time);
      for (Index i = 0; i < jets.gradient.cols(); ++i)
        if (i != face.axis) {
          face.match(jets.gradient.col(i), data.gradient.col(i));
          face.match(jets.gradient_time.col(i), data.gradient_time.col(i));
          face.match(jets.space_space.col(i), data.space_space.col(i));
        }
    }
  }

  void match_flux(fem::Flux& flux, const Array& times) const override {
    for (const Face& face : flux_faces_) {
      const Jets data = face.data.evaluate_grid(face.points, times, JetOrder::velocity);
      face.match(flux.value.col(face.axis), data.value, flux.divergence);
      face.match(flux.time.col(face.axis), data.time);
    }
  }

private:
  Face make_face(const FaceCondition& condition) const {
    const auto& [axis, side, at_lower, at_upper, data] = condition;
    std::vector<Array> axes = rule().axes;
    const Array line = axes[axis];
    const Index count = line.size();
    Index stride = 1;
    for (unsigned i = 0; i < axis; ++i)
      stride *= axes[i].size();
    const double slope = (at_upper - at_lower) / (line[count - 1] - line[0]);
    const Index end = side == 0U ? 0 : count - 1;
    axes[axis] = Array::Constant(1, line[end]);
    // Substituting keeps the formula's behaviour off the face out of the result.
    return {axis,
            stride,
            count,
            side ? std::optional(end) : std::nullopt,
            at_lower + slope * (line - line[0]),
            slope,
            tensor_points(axes),
            FormulaField(data.substitute(space_variable(axis), line[end]), rule().dimension())};
  }

  std::vector<Face> value_faces_, flux_faces_;
};

} // namespace

std::unique_ptr<Lifting> box_lifting(const Problem& problem, std::vector<LineRule> axes) {
  for (unsigned i = 0; i < axes.size(); ++i) {
    const Index count = axes[i].points.size() + 2;
    LineRule closed{Array(count), Array(count)};
    closed.points << problem.domain->lower()[i], axes[i].points, problem.domain->upper()[i];
    closed.weights << 0, axes[i].weights, 0;
    axes[i] = std::move(closed);
  }
  return std::make_unique<BoxLifting>(problem, tensor_rule(axes));
}

} // namespace wavecert::compare::energy
