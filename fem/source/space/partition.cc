#include "space/partition.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/ranks.h>

#include <algorithm>

namespace wavecert::fem {
namespace {

Array concatenate_over_ranks(const Array& values) {
  Array sizes = Array::Zero(ranks().count);
  sizes[ranks().index] = values.size();
  ranks().sum({sizes.data(), ranks().count});
  Array all = Array::Zero(static_cast<Index>(sizes.sum()));
  all.segment(static_cast<Index>(sizes.head(ranks().index).sum()), values.size()) = values;
  ranks().sum({all.data(), static_cast<std::size_t>(all.size())});
  return all;
}

} // namespace

double Partition::sum(double value) const {
  add_over_ranks({&value, 1});
  return value;
}

double Partition::max(double value) const {
  double negative = -value;
  minimise_over_ranks({&negative, 1});
  return -negative;
}

Array Partition::concatenate(const Array& values) const {
  return is_distributed() ? concatenate_over_ranks(values) : values;
}

IndexRange home_range(Index size) {
  const Index begin = size * ranks().index / ranks().count;
  return {begin, size * (ranks().index + 1) / ranks().count - begin};
}

void throw_together(const std::function<void()>& work) {
  if (ranks().count == 1)
    return work();
  // A letter for the kind of error, its message, and a zero.
  std::string error;
  try {
    work();
  } catch (const InputError& input) {
    error = std::string("I") + input.what() + '\0';
  } catch (const std::exception& other) {
    error = std::string("C") + other.what() + '\0';
  }
  Array codes(error.size());
  std::copy(error.begin(), error.end(), codes.data());
  codes = concatenate_over_ranks(codes);
  if (codes.size() == 0)
    return;
  const std::string message(codes.data() + 1, std::find(codes.data(), codes.data() + codes.size(), 0.0));
  if (codes[0] == 'I')
    throw InputError(message);
  throw ComputationError(message);
}

} // namespace wavecert::fem
