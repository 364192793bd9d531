#include "energy/correction.h"

namespace wavecert::compare::energy {

std::vector<Tables> Correction::tabulate_space(const std::vector<Array>& axes) const {
  std::vector<Tables> space(axes.size());
  for (unsigned i = 0; i < axes.size(); ++i)
    space[i] = tabulate(space_bases[i], axes[i], lower[i], upper[i]);
  return space;
}

void Correction::subtract(Jets& jets, const std::vector<Tables>& space, const Array& times) const {
  const auto count = static_cast<Index>(slabs.size());
  const double length = end_time / static_cast<double>(count);
  const auto slab_of = [&](Index k) { return std::min(count - 1, static_cast<Index>(times[k] / length)); };
  Tables in_time;
  in_time.fill(Matrix(slabs.front().rows(), times.size()));
  for (Index begin = 0, end = 0; begin < times.size(); begin = end) {
    const Index slab = slab_of(begin);
    while (end < times.size() && slab_of(end) == slab)
      ++end;
    const auto tables = tabulate(slab_basis, times.segment(begin, end - begin) - length * slab, 0, length);
    for (unsigned order = 0; order < 3; ++order)
      in_time[order].middleCols(begin, end - begin) = slabs[slab] * tables[order].transpose();
  }

  const auto subtract_derivative = [&](Eigen::Ref<Array> target, unsigned time_order, unsigned axis, unsigned order) {
    std::vector<Matrix> factors(space.size());
    for (unsigned i = 0; i < space.size(); ++i)
      factors[i] = space[i][i == axis ? order : 0];
    target -= Eigen::Map<const Array>(transform(factors, in_time[time_order]).data(), target.size());
  };
  subtract_derivative(jets.value, 0, 0, 0);
  subtract_derivative(jets.time, 1, 0, 0);
  subtract_derivative(jets.time_time, 2, 0, 0);
  for (unsigned i = 0; i < space.size(); ++i) {
    subtract_derivative(jets.gradient.col(i), 0, i, 1);
    subtract_derivative(jets.gradient_time.col(i), 1, i, 1);
    subtract_derivative(jets.space_space.col(i), 0, i, 2);
  }
}

} // namespace wavecert::compare::energy
