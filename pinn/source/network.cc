#include "jet_layout.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/parallel.h>

#include <fmt/core.h>

#include <numbers>

namespace wavecert::pinn {
namespace {

/// Replaces the jets of N by those of offset + factor · N. Higher derivatives go first, since they read the lower.
void apply_constraints(const std::vector<double*>& columns, Jets offset, Jets factor,
                       const kernels::JetChannels& channels) {
  const Index count = offset.value.size();
  const std::vector<double*> offsets = jet_columns(offset), factors = jet_columns(factor);
  const auto of = [count](const std::vector<double*>& jets, Index channel) {
    return Eigen::Map<Array>(jets[channel], count);
  };
  for (Index channel = channels.size() - 1; channel >= 0; --channel) {
    auto result = of(columns, channel);
    result = of(offsets, channel) + of(factors, 0) * result;
    if (channel > 0)
      result += of(factors, channel) * of(columns, 0);
    if (channel > channels.firsts) {
      const auto [one, other] = channels.pairs[channel - channels.firsts - 1];
      result += of(factors, one) * of(columns, other) + of(factors, other) * of(columns, one);
    }
  }
}

class PerceptronNetwork final : public Network {
public:
  explicit PerceptronNetwork(Perceptron perceptron)
      : perceptron_(std::move(perceptron)), architecture_(perceptron_.layers),
        parameters_(architecture_.flatten(perceptron_.layers)), offset_(perceptron_.offset, dimension()),
        factor_(perceptron_.factor, dimension()) {}

  unsigned dimension() const override { return static_cast<unsigned>(architecture_.inputs() - 1); }
  const Perceptron* perceptron() const override { return &perceptron_; }

  Jets evaluate(const Points& points, JetOrder order) const override {
    if (points.cols() != architecture_.inputs())
      throw InputError(fmt::format("the network takes {} coordinates, but the points have {}", architecture_.inputs(),
                                   points.cols()));
    Jets jets(points.rows(), dimension(), order);
    const std::vector<double*> all_columns = jet_columns(jets);
    const kernels::JetChannels channels = jet_channels(dimension(), order);
    const bool is_plain = perceptron_.offset.is_zero() && perceptron_.factor.constant() == 1.0;
    for_each_block(points.rows(), 1024, [&](Index begin, Index count) {
      const Points part = points.middleRows(begin, count);
      std::vector<double*> columns = all_columns;
      for (double*& column : columns)
        column += begin;
      evaluate_layers(part, channels, columns);
      if (!is_plain)
        apply_constraints(columns, offset_.evaluate(part, order), factor_.evaluate(part, order), channels);
    });
    return jets;
  }

private:
  void evaluate_layers(const Points& points, const kernels::JetChannels& channels,
                       const std::vector<double*>& columns) const {
    using kernels::block_size;
    Array workspace(kernels::jet_workspace_size(architecture_, channels));
    for (Index begin = 0; begin < points.rows(); begin += block_size) {
      const Index count = std::min(block_size, points.rows() - begin);
      seed_jets(points, begin, count, channels, workspace.data());
      kernels::push_jets(architecture_, parameters_.data(), channels, workspace.data());
      for (Index channel = 0; channel < channels.size(); ++channel)
        std::copy_n(workspace.data() + channel * block_size, count, columns[channel] + begin);
    }
  }

  Perceptron perceptron_;
  Architecture architecture_;
  Vector parameters_;
  FormulaField offset_, factor_;
};

} // namespace

std::shared_ptr<const Network> make_network(Perceptron perceptron) {
  return std::make_shared<PerceptronNetwork>(std::move(perceptron));
}

Formula activation_formula(Activation activation) {
  const Formula u = Variable::u;
  Formula sigmoid = 0.5 + 0.5 * apply(Operation::tanh, 0.5 * u);
  switch (activation) {
  case Activation::tanh: return apply(Operation::tanh, u);
  case Activation::sin: return apply(Operation::sin, u);
  case Activation::sigmoid: return sigmoid;
  case Activation::silu: return u * sigmoid;
  case Activation::gelu: return u * (0.5 + 0.5 * apply(Operation::erf, u * (1 / std::numbers::sqrt2)));
  case Activation::softplus: return apply(Operation::log, 1.0 + apply(Operation::exp, u));
  }
  throw std::logic_error("unknown activation");
}

} // namespace wavecert::pinn
