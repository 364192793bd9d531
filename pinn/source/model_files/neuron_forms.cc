#include "model_files/neuron_forms.h"

#include <numbers>

namespace wavecert::pinn::model_files {
namespace {

using Core = NeuronForm::Core;

bool equal_to_rounding(double a, double b) {
  return std::abs(a - b) <= 4 * std::numeric_limits<double>::epsilon() * std::abs(a);
}

std::optional<NeuronForm> function_form(const Function& function, const NeuronForm& line) {
  NeuronForm form{line.base, Core::activation, Activation::sin, line.gain, line.lift};
  if (function.activation)
    form.activation = *function.activation;
  else if (function.is(Operation::cos))
    form.shift += std::numbers::pi / 2;
  else if (function.is(Operation::erf))
    form.core = Core::erf;
  else
    return std::nullopt;
  return form;
}

/// With w the argument of the gate: w · sigmoid(w) is SiLU(w), w · (1 + tanh w) is SiLU(2w), and w · (1 + erf w) is √2
/// GELU(√2 w).
std::optional<NeuronForm> gated_form(const NeuronForm& line, NeuronForm gate) {
  if (line.core != Core::identity || line.base != gate.base || gate.slope == 0 ||
      !equal_to_rounding(line.gain * gate.shift, line.lift * gate.slope))
    return std::nullopt;
  const double gain = gate.gain * line.gain / gate.slope;
  if (gate.core == Core::activation && gate.activation == Activation::sigmoid && gate.lift == 0)
    return NeuronForm{gate.base, Core::activation, Activation::silu, gate.slope, gate.shift, gain};
  if (gate.core == Core::activation && gate.activation == Activation::tanh && gate.lift == gate.gain)
    return NeuronForm{gate.base, Core::activation, Activation::silu, 2 * gate.slope, 2 * gate.shift, gain};
  constexpr double root = std::numbers::sqrt2;
  if (gate.core == Core::erf && gate.lift == gate.gain)
    return NeuronForm{gate.base, Core::activation, Activation::gelu, root * gate.slope, root * gate.shift, root * gain};
  return std::nullopt;
}

std::optional<NeuronForm> form_from_operands(const Graph::Step& step, Index i, const std::vector<NeuronForm>& forms) {
  const auto operand = [&](Index which) { return forms[step.operands[which][i]]; };
  switch (step.kind) {
  case Graph::Kind::scale: {
    NeuronForm form = operand(0);
    form.gain *= step.weights(i, 0);
    form.lift = form.lift * step.weights(i, 0) + step.weights(i, 1);
    return form;
  }
  case Graph::Kind::function:
    return operand(0).core == Core::identity ? function_form(step.function, operand(0)) : std::nullopt;
  case Graph::Kind::multiply:
    return operand(0).core == Core::identity ? gated_form(operand(0), operand(1)) : gated_form(operand(1), operand(0));
  default: return std::nullopt;
  }
}

} // namespace

std::vector<NeuronForm> neuron_forms(const Graph& graph) {
  std::vector<NeuronForm> forms;
  for (const Graph::Step& step : graph.steps())
    for (Index i = 0; i < step.width; ++i)
      forms.push_back(form_from_operands(step, i, forms).value_or(NeuronForm{step.first + i}));
  return forms;
}

} // namespace wavecert::pinn::model_files
