#include "model_files/numbers.h"
#include "model_files/readers.h"
#include "model_files/state_dict.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>
#include <wavecert/params/regularity.h>
#include <wavecert/pinn/model_files.h>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

namespace wavecert::pinn {
namespace model_files {
namespace {

std::string usual_inputs(unsigned dimension) {
  std::string names;
  for (unsigned axis = 0; axis < dimension; ++axis)
    names += dimension <= 3 ? fmt::format("{}, ", "xyz"[axis]) : fmt::format("x{}, ", axis + 1);
  return names + "t";
}

std::optional<InputOrder> parse_input_order(const std::string& text, unsigned dimension) {
  const auto is_separator = [](char letter) {
    return std::string_view(",; \t").find(letter) != std::string_view::npos;
  };
  std::vector<std::string> names;
  boost::split(names, text, is_separator);
  std::erase(names, "");
  if (names.empty())
    return std::nullopt;
  InputOrder order;
  for (const std::string& name : names)
    if (const auto column = coordinate_column(name, dimension); column && std::ranges::count(order, *column) == 0)
      order.push_back(*column);
  if (order.size() != names.size() || order.size() != dimension + 1)
    throw InputError(
        fmt::format("Network/Input order is '{}'; it must name each of {} once", text, usual_inputs(dimension)));
  return order;
}

Perceptron read_weights(std::string_view bytes, unsigned dimension, const NetworkOptions& options) {
  Perceptron perceptron{chain_layers(read_state_dict(bytes))};
  Eigen::MatrixXd& first = perceptron.layers.front().weights;
  if (first.cols() != dimension + 1)
    throw InputError(
        fmt::format("its first layer takes {} inputs, but the problem has {} ({}). If the model transforms "
                    "its inputs, {}",
                    first.cols(), dimension + 1, usual_inputs(dimension), export_advice));
  if (!options.activation)
    throw InputError(fmt::format("a torch.save file does not record its activation: name it, as in --set "
                                 "'Network/Activation=tanh'. Nor does it record an input or output transform: if the "
                                 "model has one, {}",
                                 export_advice));
  for (std::size_t k = 0; k + 1 < perceptron.layers.size(); ++k)
    perceptron.layers[k].activation = options.activation;
  if (const auto order = parse_input_order(options.input_order, dimension)) {
    const Eigen::MatrixXd stored = first;
    for (Index input = 0; input < first.cols(); ++input)
      first.col((*order)[input]) = stored.col(input);
  }
  return perceptron;
}

/// The name that users know for what an ONNX operator does.
std::string kink_name(const std::string& origin) {
  static const std::map<std::string, std::string> names{{"Relu", "ReLU"},
                                                        {"LeakyRelu", "leaky ReLU"},
                                                        {"PRelu", "PReLU"},
                                                        {"Elu", "ELU"},
                                                        {"Selu", "SELU"},
                                                        {"Celu", "CELU"},
                                                        {"Pow", "a fractional or negative power (Pow)"},
                                                        {"Sqrt", "a root of what may be zero (Sqrt)"},
                                                        {"Log", "a logarithm of what may be zero (Log)"},
                                                        {"Div", "a division by what may be zero (Div)"}};
  return names.contains(origin) ? names.at(origin) : origin;
}

/// Whether a kink that the graph's coarse ranges allow is absent from the domain after all.
bool is_smooth_in(const Perceptron& perceptron, const Problem& problem) {
  return !find_kink(perceptron.offset, problem, 2) && !find_kink(perceptron.factor, problem, 2);
}

std::shared_ptr<const Network> load(const std::filesystem::path& file, const std::vector<Interval>& ranges,
                                    const NetworkOptions& options, const Problem* problem) {
  const std::string bytes = read_bytes(file, max_file_bytes);
  try {
    return read_model(bytes, std::filesystem::absolute(file).parent_path(), ranges, options, problem);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

} // namespace

std::optional<Index> coordinate_column(const std::string& name, unsigned dimension) {
  const std::string lower = boost::to_lower_copy(name, std::locale::classic());
  if (lower == "t" || lower == "time")
    return dimension;
  for (unsigned axis = 0; axis < dimension; ++axis)
    if (lower == fmt::format("x{}", axis + 1) || (axis < 3 && lower == std::string(1, "xyz"[axis])))
      return axis;
  return std::nullopt;
}

void check_input_count(Index count, unsigned dimension) {
  if (count != dimension + 1)
    throw InputError(fmt::format("the model takes {} inputs for each point, but the problem has {} ({}); check "
                                 "Problem/Dimension",
                                 count, dimension + 1, usual_inputs(dimension)));
}

std::shared_ptr<const Network> read_model(std::string_view bytes, const std::filesystem::path& folder,
                                          const std::vector<Interval>& ranges, const NetworkOptions& options,
                                          const Problem* problem) {
  const auto dimension = static_cast<unsigned>(ranges.size() - 1);
  if (bytes.starts_with("PK"))
    return make_network(read_weights(bytes, dimension, options));
  if (bytes.starts_with("\x80"))
    throw InputError("it is a bare pickle, as from PyTorch before 1.6; save its state_dict with a newer torch.save, or "
                     "export the model to ONNX");
  if (bytes.starts_with("\x89HDF"))
    throw InputError("it is an HDF5 file; export the model to ONNX");

  Graph graph(ranges);
  const Index output = read_onnx(bytes, folder, parse_input_order(options.input_order, dimension), graph);
  const std::optional<std::string> kink = graph.kink(output);
  if (std::optional<Perceptron> perceptron = as_perceptron(graph, output))
    if (!kink || (problem != nullptr && is_smooth_in(*perceptron, *problem)))
      return make_network(std::move(*perceptron));
  return make_graph_network(graph, output, kink ? std::optional(kink_name(*kink)) : std::nullopt);
}

} // namespace model_files

std::shared_ptr<const Network> load_model(const std::filesystem::path& file, unsigned dimension,
                                          const NetworkOptions& options) {
  if (dimension < 1 || dimension > max_dimension)
    throw InputError(fmt::format("the dimension is {}; it must be from 1 to {}", dimension, max_dimension));
  return model_files::load(file, std::vector(dimension + 1, Interval::whole()), options, nullptr);
}

std::shared_ptr<const Network> load_model(const std::filesystem::path& file, const Problem& problem,
                                          const NetworkOptions& options) {
  const Region region = problem.region();
  std::vector<Interval> ranges;
  for (unsigned column = 0; column <= problem.dimension(); ++column)
    ranges.push_back(region[column_variable(column, problem.dimension())]);
  return model_files::load(file, ranges, options, &problem);
}

} // namespace wavecert::pinn
