#include "model_files/tensor.h"

#include <wavecert/params/errors.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace wavecert::pinn::model_files {
namespace {

Index stored_length(Index length) {
  return length == batch ? 1 : length;
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (Index axis = std::ssize(shape) - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * stored_length(shape[axis]);
  return strides;
}

Tensor strided_copy(const Tensor& tensor, const Shape& shape, const Shape& strides) {
  Tensor copy{shape, Scalars(entry_count(shape)), tensor.type};
  Shape position(shape.size());
  Index source = 0;
  for (Scalar& entry : copy.entries) {
    entry = tensor.entries[source];
    for (Index axis = copy.rank() - 1; axis >= 0; --axis) {
      source += strides[axis];
      if (++position[axis] < stored_length(shape[axis]))
        break;
      source -= std::exchange(position[axis], 0) * strides[axis];
    }
  }
  return copy;
}

/// The number of entries in the axes before `axis`.
Index outer_count(const Shape& shape, Index axis) {
  return entry_count({shape.begin(), shape.begin() + axis});
}

[[noreturn]] void refuse_shapes(const Shape& a, const Shape& b) {
  throw InputError(fmt::format("the shapes ({}) and ({}) do not fit together ({} is the batch)", fmt::join(a, ", "),
                               fmt::join(b, ", "), batch));
}

} // namespace

void refuse_mixing_points() {
  throw InputError("it makes the value at one point depend on the batch of points; export a model that treats each "
                   "point alone, in evaluation mode");
}

Index Tensor::axis(Index number) const {
  if (number < -rank() || number >= rank())
    throw InputError(fmt::format("a tensor with {} axes has no axis {}", rank(), number));
  return number < 0 ? number + rank() : number;
}

Index Tensor::length(Index axis) const {
  if (shape[axis] == batch)
    refuse_mixing_points();
  return shape[axis];
}

std::vector<double> Tensor::numbers() const {
  if (!is_constant(entries))
    throw InputError("a size, an index or a setting depends on the point; it must be constant");
  std::vector<double> numbers(entries.size());
  std::ranges::transform(entries, numbers.begin(), &Scalar::number);
  return numbers;
}

std::vector<Index> Tensor::integers() const {
  std::vector<Index> integers;
  for (const double number : numbers()) // "to the end" is written as 2^63 - 1; leave room for sums
    integers.push_back(static_cast<Index>(std::clamp(number, -0x1p53, 0x1p53)));
  return integers;
}

double Tensor::only_number() const {
  if (entries.size() != 1)
    throw InputError(fmt::format("it needs one number, but is given {}", entries.size()));
  return numbers().front();
}

Tensor scalar_tensor(double number) {
  return {{}, {{number}}};
}

Tensor integer_tensor(const std::vector<Index>& integers) {
  Tensor tensor{{std::ssize(integers)}, {}, NumberType::int64};
  for (const Index integer : integers)
    tensor.entries.push_back({static_cast<double>(integer)});
  return tensor;
}

Index entry_count(const Shape& shape) {
  if (std::ranges::count(shape, batch) > 1)
    refuse_mixing_points();
  if (std::ssize(shape) > max_rank)
    throw InputError(fmt::format("a tensor has {} axes; the limit is {}", shape.size(), max_rank));
  Index count = 1;
  for (const Index length : shape) {
    if (length < batch || length > max_weights / count)
      throw InputError(
          fmt::format("a tensor has the shape ({}); the limit is {} entries", fmt::join(shape, ", "), max_weights));
    count *= std::max<Index>(length, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : count;
}

Labels first_labels(Index count) {
  Labels labels(count);
  std::iota(labels.begin(), labels.end(), 0);
  return labels;
}

Tensor arrange(const Tensor& tensor, const Labels& labels, const Labels& target) {
  const auto is_placed_once = [&](Index label) {
    return std::ranges::count(labels, label) == 1 && std::ranges::count(target, label) == 1;
  };
  if (labels.size() != tensor.shape.size() || !std::ranges::all_of(labels, is_placed_once))
    throw InputError("it must name each axis of its operands once");
  const Shape old_strides = strides_of(tensor.shape);
  Shape shape, strides;
  for (const Index label : target) {
    const Index axis = std::ranges::find(labels, label) - labels.begin();
    shape.push_back(axis < tensor.rank() ? tensor.shape[axis] : 1);
    strides.push_back(axis < tensor.rank() ? old_strides[axis] : 0);
  }
  return strided_copy(tensor, shape, strides);
}

Tensor take(const Tensor& tensor, Index axis, const std::vector<Index>& indices) {
  const Index length = tensor.length(axis), inner = strides_of(tensor.shape)[axis];
  Tensor part{tensor.shape, {}, tensor.type};
  part.shape[axis] = std::ssize(indices);
  part.entries.reserve(entry_count(part.shape));
  for (Index outer = 0, count = outer_count(tensor.shape, axis); outer < count; ++outer)
    for (const Index index : indices) {
      if (index < -length || index >= length)
        throw InputError(fmt::format("the index {} is outside an axis of length {}", index, length));
      const auto begin = tensor.entries.begin() + (outer * length + (index + length) % length) * inner;
      part.entries.insert(part.entries.end(), begin, begin + inner);
    }
  return part;
}

Shape common_shape(Shape a, Shape b, Index batch_size) {
  const Shape first = a, second = b;
  if (a.size() < b.size())
    std::swap(a, b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (std::size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1 || (b[axis] == batch && a[axis] == batch_size))
      std::swap(a[axis], b[axis]);
    if (b[axis] != 1 && b[axis] != a[axis] && (a[axis] != batch || b[axis] != batch_size))
      refuse_shapes(first, second);
  }
  return a;
}

Tensor broadcast(const Tensor& tensor, const Shape& shape) {
  if (tensor.shape == shape)
    return tensor;
  Shape own = tensor.shape;
  own.insert(own.begin(), shape.size() - own.size(), 1);
  Shape strides = strides_of(own);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == batch && own[axis] > 1) {
      Shape first_row = strides_of(own);
      first_row[axis] = 0;
      if (strided_copy(tensor, own, first_row).entries != tensor.entries)
        refuse_mixing_points();
    }
    if (own[axis] == 1)
      strides[axis] = 0;
  }
  return strided_copy(tensor, shape, strides);
}

Tensor concatenate(const std::vector<const Tensor*>& parts, Index axis, Index batch_size) {
  Tensor whole{parts.front()->shape, {}, parts.front()->type};
  Index total = 0;
  for (const Tensor* part : parts) {
    if (part->rank() != whole.rank())
      refuse_shapes(whole.shape, part->shape);
    total += whole.shape[axis] = part->length(axis);
    whole.shape = common_shape(whole.shape, part->shape, batch_size);
  }
  Shape shape = whole.shape;
  whole.shape[axis] = total;
  whole.entries.resize(entry_count(whole.shape));
  const Index outer = outer_count(shape, axis), inner = strides_of(shape)[axis];
  Index start = 0;
  for (const Tensor* part : parts) {
    shape[axis] = part->shape[axis];
    const Index size = shape[axis] * inner;
    const Scalars entries = broadcast(*part, shape).entries;
    for (Index row = 0; row < outer && size > 0; ++row)
      std::copy_n(entries.begin() + row * size, size, whole.entries.begin() + row * total * inner + start);
    start += size;
  }
  return whole;
}

Tensor reshape(const Tensor& tensor, Shape sizes, Index batch_size) {
  const Index old_axis = std::ranges::find(tensor.shape, batch) - tensor.shape.begin();
  if (old_axis < tensor.rank()) {
    // The points stay apart if as many entries come before their axis as did so far.
    Index axis = 0;
    while (axis < std::ssize(sizes) &&
           (sizes[axis] != batch_size || outer_count(sizes, axis) != outer_count(tensor.shape, old_axis)))
      ++axis;
    if (axis == std::ssize(sizes))
      throw InputError("it merges the batch axis with another; keep the points in an axis of their own");
    sizes[axis] = batch;
  }
  if (entry_count(sizes) != std::ssize(tensor.entries))
    refuse_shapes(tensor.shape, sizes);
  return {sizes, tensor.entries, tensor.type};
}

} // namespace wavecert::pinn::model_files
