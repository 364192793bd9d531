// A state_dict lists layers in the order in which the module declares them, which need not be that of its forward
// pass. The order is therefore taken from the numbers in the names, and from the shapes.
#include "model_files/state_dict.h"

#include "model_files/numbers.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace wavecert::pinn::model_files {
namespace {

/// Layers whose names differ only in their last number.
struct Series {
  std::string pattern; ///< the name, with # for the number
  std::map<Index, Perceptron::Layer> layers;
};

[[noreturn]] void refuse_network(const std::string& cause) {
  throw InputError(fmt::format("{}; {}", cause, export_advice));
}

/// "hidden.12.linear." gives "hidden.#.linear." and 12.
std::pair<std::string, Index> split_number(std::string name) {
  constexpr auto digits = "0123456789";
  const std::size_t end = name.find_last_of(digits) + 1;
  if (end == 0)
    return {name, 0};
  const std::size_t begin = name.find_last_not_of(digits, end - 1) + 1;
  if (end - begin > 9)
    return {name, 0};
  const Index number = std::stoi(name.substr(begin, end - begin));
  return {name.replace(begin, end - begin, "#"), number};
}

std::vector<Series> find_series(const std::map<std::string, StoredTensor>& tensors) {
  std::map<std::string, std::map<Index, Perceptron::Layer>> by_pattern;
  for (const auto& [name, tensor] : tensors) {
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    const auto weight = tensors.find(prefix + "weight");
    const bool is_layer = weight != tensors.end() && weight->second.rank == 2;
    const bool is_bias =
        is_layer && name == prefix + "bias" && tensor.rank == 1 && tensor.values.rows() == weight->second.values.rows();
    if (is_bias)
      continue;
    const auto [pattern, number] = split_number(prefix);
    if (!is_layer || name != weight->first || by_pattern[pattern].contains(number))
      refuse_network(fmt::format("the tensor '{}' is not the weight or bias of a linear layer, so this is not a plain "
                                 "multilayer network",
                                 name));
    Perceptron::Layer& layer = by_pattern[pattern][number];
    check_live_neurons(4 * tensor.values.rows());
    layer.weights = tensor.values;
    layer.bias.setZero(tensor.values.rows());
    if (const auto bias = tensors.find(prefix + "bias"); bias != tensors.end() && bias->second.rank == 1)
      layer.bias = bias->second.values;
  }
  std::vector<Series> all;
  for (auto& [pattern, series] : by_pattern) {
    // In an nn.Sequential, the gaps are the modules without weights.
    std::vector<Index> gaps;
    for (auto layer = series.begin(); std::next(layer) != series.end(); ++layer)
      gaps.push_back(std::next(layer)->first - layer->first);
    if (!gaps.empty() && std::ranges::count(gaps, gaps.front()) != std::ssize(gaps))
      refuse_network(fmt::format(
          "the layers '{}weight' are numbered unevenly, so different things may lie between them", pattern));
    all.push_back({pattern, std::move(series)});
  }
  return all;
}

bool fits_together(const std::vector<Series>& all, const std::vector<std::size_t>& order) {
  Index width = -1;
  for (const std::size_t k : order)
    for (const auto& [number, layer] : all[k].layers) {
      if (width >= 0 && layer.weights.cols() != width)
        return false;
      width = layer.weights.rows();
    }
  return width == 1;
}

/// Refuses a module without weights at place `number` of a series: a scaling of the inputs, say, or a final tanh.
void check_no_module_at(const StateDict& state, const Series& series, Index number, const char* where) {
  if (!series.pattern.ends_with("#."))
    return;
  const std::string name = series.pattern.substr(0, series.pattern.size() - 2) + std::to_string(number);
  if (state.modules.contains(name))
    refuse_network(fmt::format("the module '{}' comes {} layer, and the file does not say what it does", name, where));
}

} // namespace

std::vector<Perceptron::Layer> chain_layers(const StateDict& state) {
  std::vector<Series> all = find_series(state.tensors);
  constexpr std::size_t most_series = 7;
  if (all.size() > most_series)
    refuse_network("the names of its layers do not give their order");
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<std::size_t>> possible;
  do {
    if (fits_together(all, order))
      possible.push_back(order);
  } while (std::next_permutation(order.begin(), order.end()));
  if (possible.empty())
    refuse_network("its layers do not form one chain that ends in a single output");
  if (possible.size() > 1)
    refuse_network("neither the names nor the shapes of its layers give their order");

  const Series &first = all[possible.front().front()], &last = all[possible.front().back()];
  check_no_module_at(state, first, first.layers.begin()->first - 1, "before the first");
  check_no_module_at(state, last, last.layers.rbegin()->first + 1, "after the last");

  std::vector<Perceptron::Layer> layers;
  for (const std::size_t k : possible.front())
    for (auto& [number, layer] : all[k].layers)
      layers.push_back(std::move(layer));
  return layers;
}

} // namespace wavecert::pinn::model_files
