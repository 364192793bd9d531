// Finds the form offset + factor · N in a graph. Every rewriting is an identity, so only rounding changes the function.
#include "model_files/neuron_forms.h"
#include "model_files/numbers.h"

#include <algorithm>

namespace wavecert::pinn::model_files {
namespace {

using Kind = Graph::Kind;

/// A vector as bias + Σ column · neuron.
struct Combination {
  std::map<Index, Eigen::VectorXd> columns;
  Eigen::VectorXd bias;

  Eigen::VectorXd& column(Index neuron) {
    const auto [entry, is_new] = columns.try_emplace(neuron);
    if (is_new)
      entry->second.setZero(bias.size());
    return entry->second;
  }
};

/// Follows `sums` back through all affine steps, until it is made of inputs and of the results of activations.
/// False if something else is in the way, or if the matrix would be too large.
bool expand(Combination& sums, const Graph& graph, const std::vector<NeuronForm>& forms) {
  decltype(sums.columns) ends;
  while (!sums.columns.empty()) {
    if (std::ssize(sums.columns) + std::ssize(ends) > max_weights / sums.bias.size())
      return false;
    auto last = sums.columns.extract(std::prev(sums.columns.end()));
    const Index neuron = last.key();
    const Eigen::VectorXd& column = last.mapped();
    const NeuronForm& form = forms[neuron];
    const Graph::Step& step = graph.step_of(neuron);
    const Index i = neuron - step.first;
    if (form.core == NeuronForm::Core::activation || step.kind == Kind::input) {
      ends.insert(std::move(last));
    } else if (form.core == NeuronForm::Core::identity && form.base != neuron) {
      sums.column(form.base) += form.gain * column;
      sums.bias += form.lift * column;
    } else if (step.kind == Kind::add) {
      for (const std::vector<Index>& operand : step.operands)
        sums.column(operand[i]) += column;
    } else if (step.kind == Kind::linear && step.weights.cols() <= max_weights / sums.bias.size()) {
      std::vector<Index> rows; // mostly one: the neuron that this row of the matrix feeds
      for (Index row = 0; row < column.size(); ++row)
        if (column[row] != 0)
          rows.push_back(row);
      for (Index j = 0; j < step.weights.cols(); ++j) {
        Eigen::VectorXd& target = sums.column(step.operands[0][j]);
        for (const Index row : rows)
          target[row] += step.weights(i, j) * column[row];
      }
    } else {
      return false;
    }
  }
  sums.columns = std::move(ends);
  return true;
}

/// The layers that lead from the inputs to `neuron`; none unless it is the output of a plain network.
std::vector<Perceptron::Layer> layers_up_to(Index neuron, const Graph& graph, const std::vector<NeuronForm>& forms) {
  const Index inputs = graph.dimension() + 1;
  std::vector<Perceptron::Layer> layers;
  Combination sums{{{neuron, Eigen::VectorXd::Ones(1)}}, Eigen::VectorXd::Zero(1)};
  std::optional<Activation> activation;
  for (Index weight_count = 0; weight_count <= max_weights && expand(sums, graph, forms);) {
    const bool is_first = sums.columns.rbegin()->first < inputs;
    const Index width = is_first ? inputs : std::ssize(sums.columns);
    if (width > max_weights / width)
      break;
    Perceptron::Layer layer{Eigen::MatrixXd::Zero(sums.bias.size(), width), sums.bias, activation};
    activation = forms[sums.columns.rbegin()->first].activation;
    Combination earlier{{}, Eigen::VectorXd(width)};
    Index j = 0;
    for (const auto& [end, column] : sums.columns) {
      const NeuronForm& form = forms[end];
      if (is_first) {
        layer.weights.col(end) = column;
        continue;
      }
      if (end < inputs || form.activation != activation)
        return {};
      layer.weights.col(j) = form.gain * column;
      layer.bias += form.lift * column;
      earlier.column(form.base)[j] = form.slope;
      earlier.bias[j++] = form.shift;
    }
    if (!layer.weights.allFinite() || !layer.bias.allFinite())
      break;
    weight_count += layer.weights.size();
    layers.push_back(std::move(layer));
    if (is_first) {
      std::ranges::reverse(layers);
      return layers;
    }
    sums = std::move(earlier);
  }
  return {};
}

/// Calls `visit` with each neuron that `neuron` is made of.
template <class Visit>
void for_each_operand(const Graph& graph, Index neuron, const Visit& visit) {
  const Graph::Step& step = graph.step_of(neuron);
  for (const std::vector<Index>& operand : step.operands)
    if (step.kind == Kind::linear)
      std::ranges::for_each(operand, visit);
    else
      visit(operand[neuron - step.first]);
}

/// For each neuron, those that read it on the way to `output`.
struct Readers {
  Index count = 0, last = 0;
};

std::vector<Readers> find_readers(const Graph& graph, Index output) {
  std::vector<Readers> readers(output + 1);
  for (Index neuron = output; neuron >= 0; --neuron)
    if (neuron == output || readers[neuron].count > 0)
      for_each_operand(graph, neuron, [&](Index operand) { readers[operand] = {readers[operand].count + 1, neuron}; });
  return readers;
}

/// Writes neurons as offset + factor · N, for one choice of the neuron N.
class Splitter {
public:
  struct Parts {
    Formula offset, factor;
    double size = 1; ///< of the formulas as trees, roughly
  };

  Splitter(const Graph& graph, Index network) : graph_(graph), known_{{network, Parts{0.0, 1.0}}} {}

  std::optional<Parts> split(Index neuron, Index depth = 0) {
    if (const auto found = known_.find(neuron); found != known_.end())
      return found->second;
    // A wide sum is a second network, which the graph evaluates faster than a formula does.
    constexpr Index most_terms = 16, most_depth = 500, most_size = 200'000;
    const Graph::Step& step = graph_.step_of(neuron);
    if (depth > most_depth || (step.kind == Kind::linear && step.weights.cols() > most_terms))
      return std::nullopt;
    std::vector<Index> neurons;
    for_each_operand(graph_, neuron, [&](Index operand) { neurons.push_back(operand); });
    std::vector<Parts> operands;
    double size = 1;
    for (const Index operand : neurons) {
      const std::optional<Parts> parts = split(operand, depth + 1);
      if (!parts)
        return std::nullopt;
      size += parts->size;
      operands.push_back(*parts);
    }
    std::optional<Parts> parts = combine(step, neuron - step.first, operands);
    if (step.kind == Kind::function) // a formula may hold its argument several times
      size *= step.function.formula.root().right ? 4 : 1;
    if (!parts || size > most_size)
      return std::nullopt;
    parts->size = size;
    return known_[neuron] = *parts;
  }

private:
  std::optional<Parts> combine(const Graph::Step& step, Index i, const std::vector<Parts>& in) const {
    switch (step.kind) {
    case Kind::input: return Parts{column_variable(i, graph_.dimension()), 0.0};
    case Kind::scale:
      return Parts{step.weights(i, 0) * in[0].offset + step.weights(i, 1), step.weights(i, 0) * in[0].factor};
    case Kind::add: return Parts{in[0].offset + in[1].offset, in[0].factor + in[1].factor};
    case Kind::linear: {
      Parts sum;
      for (Index j = 0; j < step.weights.cols(); ++j)
        sum = {sum.offset + step.weights(i, j) * in[j].offset, sum.factor + step.weights(i, j) * in[j].factor};
      return sum;
    }
    case Kind::multiply:
      if (!in[0].factor.is_zero() && !in[1].factor.is_zero())
        break;
      return Parts{in[0].offset * in[1].offset, in[0].offset * in[1].factor + in[0].factor * in[1].offset};
    case Kind::function:
      if (!in[0].factor.is_zero())
        break;
      return Parts{step.function.formula.substitute(Variable::u, in[0].offset), 0.0};
    case Kind::select: break;
    }
    return std::nullopt;
  }

  const Graph& graph_;
  std::map<Index, Parts> known_;
};

} // namespace

std::optional<Perceptron> as_perceptron(const Graph& graph, Index output) {
  const std::vector<NeuronForm> forms = neuron_forms(graph);
  const std::vector<Readers> readers = find_readers(graph, output);
  const auto is_used = [&](Index neuron) { return neuron == output || (neuron < output && readers[neuron].count > 0); };

  // N comes from one of the last matrix products of which a single row is used.
  int tries = 4;
  for (Index k = graph.neurons()[output].step; k > 0 && tries > 0; --k) {
    const Graph::Step& step = graph.steps()[k];
    std::vector<Index> used;
    for (Index neuron = step.first; step.kind == Kind::linear && neuron < step.first + step.width; ++neuron)
      if (is_used(neuron))
        used.push_back(neuron);
    if (used.size() != 1)
      continue;
    --tries;
    Index network = used.front();
    while (readers[network].count == 1 && graph.step_of(readers[network].last).kind == Kind::scale)
      network = readers[network].last; // the bias, and any scale, belong to the last layer
    const auto parts = Splitter(graph, network).split(output);
    if (!parts)
      continue;
    if (std::vector<Perceptron::Layer> layers = layers_up_to(network, graph, forms); layers.size() > 1)
      return Perceptron{std::move(layers), parts->offset, parts->factor};
  }
  return std::nullopt;
}

} // namespace wavecert::pinn::model_files
