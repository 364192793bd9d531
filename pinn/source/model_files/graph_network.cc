#include "jet_layout.h"
#include "model_files/graph.h"
#include "model_files/numbers.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/parallel.h>

#include <fmt/core.h>

namespace wavecert::pinn::model_files {
namespace {

using kernels::block_size;

/// The jets of a run of neurons on one block of points, in the kernels' layout: one column for each channel.
using Block = Eigen::Map<Table, Eigen::Aligned16>;

/// A step that the output needs, with its place in the workspace. Places count neurons.
struct Task {
  /// Consecutive neurons of one earlier task.
  struct Run {
    Index task, first, count;
  };

  Graph::Step step;
  std::vector<std::vector<Run>> operands = {};
  std::optional<Program> slopes = std::nullopt; ///< a function and two derivatives, if no kernel computes them
  Array no_bias = Array::Zero(step.width);
  Index place = 0;
};

void compose(const Task& task, const kernels::JetChannels& channels, const Block& a, double* slopes, Block& out) {
  const Index size = a.rows();
  if (const auto activation = task.step.function.activation) {
    kernels::activate(*activation, a.data(), task.no_bias.data(), task.step.width, out.data(), slopes);
  } else if (task.step.function.is(Operation::cos)) { // the derivative of the sine
    kernels::activate(Activation::sin, a.data(), task.no_bias.data(), task.step.width, out.data(), slopes);
    std::copy_n(slopes, size, out.data());
    slopes += size;
  } else if (task.slopes) {
    Program::Inputs<double> inputs{};
    inputs[static_cast<unsigned>(Variable::u)] = a.data();
    task.slopes->run<double>(inputs, std::array{out.data(), slopes, slopes + size}, size);
  }
  const Block slope(slopes, size, 2);
  Index channel = 1;
  for (; channel <= channels.firsts; ++channel)
    out.col(channel) = slope.col(0) * a.col(channel);
  for (const auto& [one, other] : channels.pairs) {
    out.col(channel) = slope.col(0) * a.col(channel) + slope.col(1) * a.col(one) * a.col(other);
    ++channel;
  }
}

void multiply_blocks(const kernels::JetChannels& channels, const Block& a, const Block& b, Block& out) {
  out.col(0) = a.col(0) * b.col(0);
  Index channel = 1;
  for (; channel <= channels.firsts; ++channel)
    out.col(channel) = a.col(channel) * b.col(0) + a.col(0) * b.col(channel);
  for (const auto& [one, other] : channels.pairs) {
    out.col(channel) =
        a.col(channel) * b.col(0) + a.col(0) * b.col(channel) + a.col(one) * b.col(other) + a.col(other) * b.col(one);
    ++channel;
  }
}

void scale_block(const Matrix& weights, const Block& a, Block& out) {
  for (Index channel = 0; channel < out.cols(); ++channel)
    for (Index i = 0; i < weights.rows(); ++i)
      out.col(channel).segment<block_size>(i * block_size) =
          weights(i, 0) * a.col(channel).segment<block_size>(i * block_size) + (channel == 0 ? weights(i, 1) : 0.0);
}

class GraphNetwork final : public Network {
public:
  GraphNetwork(const Graph& graph, Index output, std::optional<std::string> kink)
      : dimension_(graph.dimension()), output_(output - graph.step_of(output).first), kink_(std::move(kink)) {
    collect_tasks(graph, graph.neurons()[output].step);
    place_tasks();
    check_live_neurons(room_ + 3 * widest_);
  }

  unsigned dimension() const override { return dimension_; }
  std::optional<std::string> kink() const override { return kink_; }

  Jets evaluate(const Points& points, JetOrder order) const override {
    if (points.cols() != dimension_ + 1)
      throw InputError(
          fmt::format("the network takes {} coordinates, but the points have {}", dimension_ + 1, points.cols()));
    Jets jets(points.rows(), dimension_, order);
    const std::vector<double*> columns = jet_columns(jets);
    const kernels::JetChannels channels = jet_channels(dimension_, order);
    for_each_block(points.rows(), 64 * block_size, [&](Index first, Index count) {
      Array storage((room_ + 3 * widest_) * channels.size() * block_size);
      for (Index begin = first; begin < first + count; begin += block_size) {
        const Index size = std::min(block_size, first + count - begin);
        seed_jets(points, begin, size, channels, storage.data());
        for (const Task& task : tasks_)
          run(task, channels, storage.data());
        const Block result = block(storage.data(), tasks_.back().place, tasks_.back().step.width, channels);
        for (Index channel = 0; channel < channels.size(); ++channel)
          std::copy_n(&result(output_ * block_size, channel), size, columns[channel] + begin);
      }
    });
    return jets;
  }

private:
  static Block block(double* storage, Index place, Index width, const kernels::JetChannels& channels) {
    return {storage + place * channels.size() * block_size, width * block_size, channels.size()};
  }

  void collect_tasks(const Graph& graph, Index last) {
    std::vector<bool> is_needed(last + 1);
    is_needed[0] = is_needed[last] = true;
    for (Index step = last; step > 0; --step)
      for (const std::vector<Index>& operand : graph.steps()[step].operands)
        for (const Index neuron : operand)
          is_needed[graph.neurons()[neuron].step] = is_needed[graph.neurons()[neuron].step] || is_needed[step];

    std::vector<Index> task_of(last + 1);
    for (Index step = 0; step <= last; ++step) {
      if (!is_needed[step])
        continue;
      task_of[step] = std::ssize(tasks_);
      Task& task = tasks_.emplace_back(Task{graph.steps()[step]});
      for (const std::vector<Index>& operand : task.step.operands) {
        widest_ = std::max(widest_, std::ssize(operand));
        std::vector<Task::Run>& runs = task.operands.emplace_back();
        for (const Index neuron : operand) {
          const Task::Run next{task_of[graph.neurons()[neuron].step], neuron - graph.step_of(neuron).first, 1};
          if (!runs.empty() && runs.back().task == next.task && runs.back().first + runs.back().count == next.first)
            ++runs.back().count;
          else
            runs.push_back(next);
        }
      }
      if (task.step.kind == Graph::Kind::function && !task.step.function.activation) {
        const Formula& formula = task.step.function.formula;
        const Formula slope = formula.derivative(Variable::u);
        task.slopes = Program({formula, slope, slope.derivative(Variable::u)});
      }
    }
  }

  /// Gives the room of a task to a later one once nothing reads it any more, so that a block stays in the cache.
  void place_tasks() {
    std::vector<Index> last_reader(tasks_.size());
    for (Index k = 0; k < std::ssize(tasks_); ++k)
      for (const auto& runs : tasks_[k].operands)
        for (const Task::Run& run : runs)
          last_reader[run.task] = k;
    std::multimap<Index, Index> free_places; // by width
    for (Index k = 0; k < std::ssize(tasks_); ++k) {
      Task& task = tasks_[k];
      if (const auto found = free_places.find(task.step.width); found != free_places.end())
        task.place = free_places.extract(found).mapped();
      else
        task.place = std::exchange(room_, room_ + task.step.width);
      for (const auto& runs : task.operands)
        for (const Task::Run& run : runs)
          if (last_reader[run.task] == k) {
            last_reader[run.task] = -1;
            free_places.emplace(tasks_[run.task].step.width, tasks_[run.task].place);
          }
    }
  }

  /// Operand `which` of a task: in its place if it is all of an earlier task, otherwise gathered into spare room.
  Block operand(const Task& task, Index which, const kernels::JetChannels& channels, double* storage) const {
    const std::vector<Task::Run>& runs = task.operands[which];
    const auto source = [&](const Task::Run& run) {
      return block(storage, tasks_[run.task].place, tasks_[run.task].step.width, channels);
    };
    if (runs.size() == 1 && runs[0].count == tasks_[runs[0].task].step.width)
      return source(runs[0]);
    Block gathered = block(storage, room_ + which * widest_, std::ssize(task.step.operands[which]), channels);
    Index row = 0;
    for (const Task::Run& run : runs) {
      const Index size = run.count * block_size;
      gathered.middleRows(row, size) = source(run).middleRows(run.first * block_size, size);
      row += size;
    }
    return gathered;
  }

  void run(const Task& task, const kernels::JetChannels& channels, double* storage) const {
    const Graph::Step& step = task.step;
    const auto in = [&](Index which) { return operand(task, which, channels, storage); };
    Block out = block(storage, task.place, step.width, channels);
    switch (step.kind) {
    case Graph::Kind::input: return;
    case Graph::Kind::linear:
      return kernels::multiply_jets(step.weights.data(), step.weights.rows(), step.weights.cols(), channels.size(),
                                    in(0).data(), out.data());
    case Graph::Kind::scale: return scale_block(step.weights, in(0), out);
    // The room of two more operands holds the three slopes, since there are at least two channels.
    case Graph::Kind::function:
      return compose(task, channels, in(0), block(storage, room_ + widest_, 0, channels).data(), out);
    case Graph::Kind::add: out = in(0) + in(1); return;
    case Graph::Kind::multiply: return multiply_blocks(channels, in(0), in(1), out);
    case Graph::Kind::select: {
      const Block condition = in(0), a = in(1), b = in(2);
      // The last term keeps a condition that is NaN from choosing a side.
      for (Index channel = 0; channel < out.cols(); ++channel)
        out.col(channel) = (condition.col(0) > 0.5).select(a.col(channel), b.col(channel)) + 0 * condition.col(0);
    }
    }
  }

  unsigned dimension_;
  Index output_; ///< among the neurons of the last task
  std::optional<std::string> kink_;
  std::vector<Task> tasks_;
  Index room_ = 0, widest_ = 0;
};

} // namespace

std::shared_ptr<const Network> make_graph_network(const Graph& graph, Index output, std::optional<std::string> kink) {
  return std::make_shared<GraphNetwork>(graph, output, std::move(kink));
}

} // namespace wavecert::pinn::model_files
