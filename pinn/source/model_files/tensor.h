#pragma once

#include "model_files/graph.h"
#include "model_files/numbers.h"

namespace wavecert::pinn::model_files {

using Shape = std::vector<Index>;

/// In a Shape, the axis that runs over the points. It is stored with length 1, since all points are treated alike.
/// An operation that would treat them differently, or mix them, throws InputError.
constexpr Index batch = -1;

/// A value of an ONNX graph, in row-major order.
struct Tensor {
  Shape shape;
  Scalars entries;
  NumberType type = NumberType::float64;

  Index rank() const { return std::ssize(shape); }
  /// An axis as ONNX counts it, from the end if negative.
  Index axis(Index number) const;
  /// The length of an axis that must not be the batch.
  Index length(Index axis) const;
  /// The entries, which must not depend on the point.
  std::vector<double> numbers() const;
  std::vector<Index> integers() const;
  double only_number() const;
};

Tensor scalar_tensor(double number);
Tensor integer_tensor(const std::vector<Index>& integers);

/// The number of entries that are stored. Throws InputError if the shape is invalid or too large.
Index entry_count(const Shape& shape);

/// Names for the axes of a tensor.
using Labels = std::vector<Index>;

/// Orders the axes as in `target`, with a new axis of length 1 for each label that the tensor lacks.
Tensor arrange(const Tensor& tensor, const Labels& labels, const Labels& target);

/// 0, 1, ..., count - 1.
Labels first_labels(Index count);

/// The slices at `indices` along an axis.
Tensor take(const Tensor& tensor, Index axis, const std::vector<Index>& indices);

// Exporters with a fixed batch write constants with a row for each point. These functions accept such an axis, of
// length `batch_size`, opposite the batch if all its rows are equal.
Shape common_shape(Shape a, Shape b, Index batch_size);
Tensor broadcast(const Tensor& tensor, const Shape& shape);
Tensor concatenate(const std::vector<const Tensor*>& parts, Index axis, Index batch_size);

/// The same entries in a shape without a batch mark, in which an axis of length `batch_size` takes the batch's place.
Tensor reshape(const Tensor& tensor, Shape sizes, Index batch_size);

[[noreturn]] void refuse_mixing_points();

} // namespace wavecert::pinn::model_files
