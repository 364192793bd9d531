// The operators that move entries without computing on them, and those that make constants.
#include "model_files/operators.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

#include <algorithm>

namespace wavecert::pinn::model_files {
namespace {

/// The shape with the batch's size in place of its mark.
Shape sizes_of(const Call& call, const Tensor& tensor) {
  Shape sizes = tensor.shape;
  std::ranges::replace(sizes, batch, call.algebra.batch_size());
  return sizes;
}

/// The reverse, for sizes that the graph has computed.
Shape shape_from(const Tensor& sizes) {
  Shape shape = sizes.integers();
  if (std::ranges::any_of(shape, [](Index size) { return size < 0; }))
    throw InputError("a size is negative");
  std::ranges::replace(shape, dynamic_batch_size, batch);
  return shape;
}

/// The product of sizes. A double cannot overflow, and is exact for all that are within the limits.
double product_of(std::span<const Index> sizes) {
  double product = 1;
  for (const Index size : sizes)
    product *= static_cast<double>(size);
  return product;
}

Index to_size(double size) {
  if (!(size >= 0 && size < 0x1p53))
    throw InputError("its sizes do not fit its input");
  return static_cast<Index>(size);
}

Tensor reshape_operator(const Call& call) {
  const Shape old_sizes = sizes_of(call, call.input(0));
  Shape sizes = call.input(1).integers();
  for (std::size_t axis = 0; axis < std::min(sizes.size(), old_sizes.size()); ++axis)
    if (sizes[axis] == 0 && call.integer("allowzero", 0) == 0)
      sizes[axis] = old_sizes[axis];
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end())
    *open = to_size(std::round(-product_of(old_sizes) / product_of(sizes)));
  for (const Index size : sizes)
    to_size(static_cast<double>(size));
  return reshape(call.input(0), sizes, call.algebra.batch_size());
}

Tensor flatten_operator(const Call& call) {
  const Tensor& tensor = call.input(0);
  const Shape sizes = sizes_of(call, tensor);
  const Index number = call.integer("axis", 1), axis = number == tensor.rank() ? number : tensor.axis(number);
  const std::span<const Index> all = sizes;
  return reshape(tensor, {to_size(product_of(all.first(axis))), to_size(product_of(all.subspan(axis)))},
                 call.algebra.batch_size());
}

Tensor squeeze_operator(const Call& call) {
  Tensor tensor = call.input(0);
  const std::vector<Index> axes = call.integers("axes", 1);
  constexpr Index dropped = -2;
  for (const Index number : axes) {
    if (tensor.length(tensor.axis(number)) != 1)
      throw InputError(fmt::format("axis {} does not have length 1", number));
    tensor.shape[tensor.axis(number)] = dropped;
  }
  std::erase(tensor.shape, axes.empty() ? 1 : dropped);
  return tensor;
}

Tensor unsqueeze_operator(const Call& call) {
  const Tensor& tensor = call.input(0);
  const std::vector<Index> axes = call.integers("axes", 1);
  const Tensor frame{Shape(tensor.shape.size() + axes.size(), 1), {}};
  entry_count(frame.shape);
  Labels kept = first_labels(frame.rank());
  for (const Index number : axes)
    std::erase(kept, frame.axis(number));
  return arrange(tensor, kept, first_labels(frame.rank()));
}

Tensor transpose_operator(const Call& call) {
  const Labels labels = first_labels(call.input(0).rank());
  const Labels order = call.integers("perm");
  return arrange(call.input(0), labels, order.empty() ? Labels(labels.rbegin(), labels.rend()) : order);
}

/// begin, begin + step, ..., stopping before `end`.
std::vector<Index> index_range(Index begin, Index end, Index step) {
  std::vector<Index> indices;
  for (Index index = begin; step > 0 ? index < end : index > end; index += step)
    indices.push_back(index);
  return indices;
}

Tensor slice_operator(const Call& call) {
  Tensor tensor = call.input(0);
  const std::vector<Index> starts = call.integers("starts", 1), ends = call.integers("ends", 2);
  std::vector<Index> axes = call.integers("axes", 3), steps = call.integers("steps", 4);
  if (axes.empty())
    axes = first_labels(std::ssize(starts));
  if (steps.empty())
    steps.assign(starts.size(), 1);
  if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size() ||
      std::ssize(starts) > tensor.rank() || std::ranges::count(steps, 0) > 0)
    throw InputError("it needs a start, an end and a step other than 0 for each axis");
  for (std::size_t k = 0; k < starts.size(); ++k) {
    const Index axis = tensor.axis(axes[k]), length = sizes_of(call, tensor)[axis], step = steps[k];
    if (length == 0)
      continue;
    const auto from_start = [&](Index index) { return index < 0 ? index + length : index; };
    const Index begin = std::clamp<Index>(from_start(starts[k]), 0, step > 0 ? length : length - 1);
    const Index end = std::clamp<Index>(from_start(ends[k]), step > 0 ? 0 : -1, step > 0 ? length : length - 1);
    if (begin == 0 && end == length && step == 1)
      continue;
    tensor.length(axis); // refuses the batch before its indices are listed
    tensor = take(tensor, axis, index_range(begin, end, step));
  }
  return tensor;
}

Tensor gather_operator(const Call& call) {
  const Tensor& indices = call.input(1);
  const Index axis = call.input(0).axis(call.integer("axis", 0));
  Tensor part = take(call.input(0), axis, indices.integers());
  part.shape.insert(part.shape.erase(part.shape.begin() + axis), indices.shape.begin(), indices.shape.end());
  entry_count(part.shape);
  return part;
}

std::vector<Tensor> split_operator(const Call& call) {
  const Tensor& tensor = call.input(0);
  const Index axis = tensor.axis(call.integer("axis", 0)), length = tensor.length(axis);
  std::vector<Index> sizes = call.integers("split", 1);
  if (sizes.empty())
    sizes.assign(call.output_count, (length + call.output_count - 1) / call.output_count);
  if (std::ssize(sizes) != call.output_count)
    throw InputError("it needs one size for each output");
  std::vector<Tensor> parts;
  Index begin = 0;
  for (const Index size : sizes) {
    const Index end = std::clamp(begin + size, begin, length);
    parts.push_back(take(tensor, axis, index_range(std::exchange(begin, end), end, 1)));
  }
  return parts;
}

Tensor expand(const Call& call, const Tensor& tensor, const Shape& shape) {
  return broadcast(tensor, common_shape(tensor.shape, shape, call.algebra.batch_size()));
}

Tensor tile_operator(const Call& call) {
  Tensor tensor = call.input(0);
  const Shape repeats = shape_from(call.input(1));
  if (repeats.size() != tensor.shape.size())
    throw InputError("it needs one count for each axis");
  for (Index axis = 0; axis < tensor.rank(); ++axis) {
    if (repeats[axis] == 1)
      continue;
    const Index length = tensor.length(axis);
    Shape shape = tensor.shape;
    shape[axis] = repeats[axis];
    if (length == 1) {
      tensor = expand(call, tensor, shape);
      continue;
    }
    if (repeats[axis] == batch)
      refuse_mixing_points();
    std::vector<Index> indices = first_labels(entry_count({length, repeats[axis]}));
    for (Index& index : indices)
      index %= length;
    tensor = take(tensor, axis, indices);
  }
  return tensor;
}

Tensor shape_operator(const Call& call) {
  const Shape sizes = sizes_of(call, call.input(0));
  const Index rank = std::ssize(sizes);
  const auto position = [&](Index index) { return std::clamp<Index>(index < 0 ? index + rank : index, 0, rank); };
  return take(integer_tensor(sizes), 0,
              index_range(position(call.integer("start", 0)), position(call.integer("end", rank)), 1));
}

Tensor range_operator(const Call& call) {
  std::array<double, 3> settings{};
  for (Index index = 0; index < 3; ++index)
    settings[index] = call.input(index).only_number();
  const auto [start, limit, step] = settings;
  Tensor tensor{{to_size(std::max(std::ceil((limit - start) / step), 0.0))}, {}, call.input(0).type};
  if (tensor.shape[0] == dynamic_batch_size)
    refuse_mixing_points();
  for (Index index = 0, count = entry_count(tensor.shape); index < count; ++index)
    tensor.entries.push_back({start + static_cast<double>(index) * step});
  return tensor;
}

} // namespace

void add_shape_operators(Operators& operators) {
  operators["Identity"] = single([](const Call& call) { return call.input(0); });
  operators["Reshape"] = single(reshape_operator);
  operators["Flatten"] = single(flatten_operator);
  operators["Squeeze"] = single(squeeze_operator);
  operators["Unsqueeze"] = single(unsqueeze_operator);
  operators["Transpose"] = single(transpose_operator);
  operators["Slice"] = single(slice_operator);
  operators["Gather"] = single(gather_operator);
  operators["Split"] = split_operator;
  operators["Tile"] = single(tile_operator);
  operators["Shape"] = single(shape_operator);
  operators["Range"] = single(range_operator);
  operators["Expand"] = single([](const Call& call) { return expand(call, call.input(0), shape_from(call.input(1))); });
  operators["Concat"] = single([](const Call& call) {
    return concatenate(call.all_inputs(), call.input(0).axis(call.integer("axis", 0)), call.algebra.batch_size());
  });
  operators["ConstantOfShape"] = single([](const Call& call) {
    const Tensor* value = call.setting("value");
    const Tensor scalar{{}, {{call.number("value", 0)}}, value != nullptr ? value->type : NumberType::float32};
    return broadcast(scalar, shape_from(call.input(0)));
  });
  operators["Constant"] = single([](const Call& call) {
    if (call.attributes.size() != 1)
      throw InputError("it must hold one dense tensor or number");
    return call.attributes.begin()->second;
  });
}

} // namespace wavecert::pinn::model_files
