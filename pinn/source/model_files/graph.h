#pragma once

#include <wavecert/params/interval.h>
#include <wavecert/pinn/network.h>

namespace wavecert::pinn::model_files {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A constant, or a neuron of a Graph: a number that depends on the point.
struct Scalar {
  double number = 0;
  Index neuron = -1;

  bool varies() const { return neuron >= 0; }
  bool operator==(const Scalar&) const = default;
};
using Scalars = std::vector<Scalar>;

/// A function of one number, with formulas in u.
struct Function {
  Formula formula;
  /// The function is smooth wherever this is not zero.
  Formula regular = 1.0;
  std::optional<Activation> activation = std::nullopt; ///< set if the function is that activation

  bool is(Operation operation) const {
    return formula.root().operation == operation && formula.root().left->operation == Operation::variable;
  }
};

/// What a model computes for one point, free of shapes and of the file's format: a list of steps, each of which makes
/// a run of neurons from earlier ones. The first neurons are the space coordinates and the time.
///
/// The methods that add steps work entry by entry on lists of one length, and fold constants.
class Graph {
public:
  enum class Kind { input, linear, scale, function, add, multiply, select };

  struct Step {
    Kind kind = Kind::input;
    std::vector<std::vector<Index>> operands = {}; ///< lists of neurons
    Matrix weights = {};                           ///< linear: outputs × inputs; scale: columns of factors and shifts
    Function function = {};
    Index first = 0, width = 0; ///< the neurons that it makes
    std::string origin = {};    ///< the operator that it came from
  };

  struct Neuron {
    Index step = 0;
    Interval range;  ///< encloses its values
    Index kink = -1; ///< a step on the way to it that may not be smooth
  };

  /// `ranges` encloses each coordinate of the points.
  explicit Graph(const std::vector<Interval>& ranges);

  /// Names the operator that the next steps come from.
  void set_origin(std::string origin) { origin_ = std::move(origin); }

  Scalars linear(const Matrix& weights, const Scalars& a);
  Scalars apply(const Function& function, const Scalars& a);
  Scalars add(const Scalars& a, const Scalars& b);
  Scalars multiply(const Scalars& a, const Scalars& b);
  /// a where the condition is 1, and b where it is 0.
  Scalars select(const Scalars& condition, const Scalars& a, const Scalars& b);

  /// The neurons that hold `a`, with new ones for its constants.
  std::vector<Index> neurons_of(const Scalars& a);

  unsigned dimension() const { return static_cast<unsigned>(steps_.front().width - 1); }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<Neuron>& neurons() const { return neurons_; }
  const Step& step_of(Index neuron) const { return steps_[neurons_[neuron].step]; }

  /// The operator that may keep `neuron` from being smooth.
  std::optional<std::string> kink(Index neuron) const;

private:
  Scalars scale(const Scalars& a, const Scalars& factors, const Scalars& shifts);
  Scalars append(Step step, const std::vector<Interval>& ranges);
  Interval range(const Scalar& a) const { return a.varies() ? neurons_[a.neuron].range : Interval(a.number); }

  std::vector<Step> steps_;
  std::vector<Neuron> neurons_;
  std::string origin_;
  Index weight_count_ = 0;
};

bool is_constant(const Scalars& a);

/// The function that `output` holds, if it has the form offset + factor · N.
std::optional<Perceptron> as_perceptron(const Graph& graph, Index output);

/// Evaluates `output` of any graph, step by step.
std::shared_ptr<const Network> make_graph_network(const Graph& graph, Index output, std::optional<std::string> kink);

} // namespace wavecert::pinn::model_files
