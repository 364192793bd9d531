#include "space/space.h"

#include <algorithm>

namespace wavecert::fem {

Table Space::gather(const Table& nodal, Index cell, Index first, Index count) const {
  Table local(cell_nodes.rows(), count);
  for (Index column = 0; column < count; ++column)
    for (Index node = 0; node < local.rows(); ++node)
      local(node, column) = nodal(cell_nodes(node, cell), first + column);
  return local;
}

double Space::cell_width(unsigned axis) const {
  return (domain->upper()[axis] - domain->lower()[axis]) / cells_per_axis[axis];
}

Index Space::cell_position(Index cell, unsigned axis) const {
  return std::lround((shapes(0, cell * dimension() + axis) - domain->lower()[axis]) / cell_width(axis));
}

void Space::number_nodes(const std::vector<Index>& global_numbers, Index global_size, bool is_distributed) {
  const Index nodes_per_cell = integer_power(basis.size(), dimension());
  cell_nodes.resize(nodes_per_cell, global_numbers.size() / nodes_per_cell);
  if (!is_distributed) {
    std::copy(global_numbers.begin(), global_numbers.end(), cell_nodes.data());
    partition = std::make_shared<Partition>(global_size);
    return;
  }
  std::vector<Index> held = global_numbers;
  std::sort(held.begin(), held.end());
  held.erase(std::unique(held.begin(), held.end()), held.end());
  std::transform(global_numbers.begin(), global_numbers.end(), cell_nodes.data(),
                 [&](Index number) { return std::lower_bound(held.begin(), held.end(), number) - held.begin(); });
  partition = distributed_partition(std::move(held), global_size);
}

std::vector<Index> lattice_numbers(const Space& space, const std::vector<LatticeAxis>& axes) {
  std::vector<Index> numbers, local, wider;
  for (Index cell = 0; cell < space.face_ids.cols(); ++cell) {
    local = {0};
    Index stride = 1;
    for (unsigned axis = 0; axis < axes.size(); stride *= axes[axis++].count) {
      wider.clear();
      const Index start = space.cell_position(cell, axis) * space.basis.degree();
      for (Index node = start; node < start + space.basis.size(); ++node) {
        const Index place = axes[axis].place(node);
        for (const Index number : local)
          wider.push_back(number < 0 || place < 0 ? -1 : number + stride * place);
      }
      std::swap(local, wider);
    }
    numbers.insert(numbers.end(), local.begin(), local.end());
  }
  return numbers;
}

Array change_degree(const Space& from, const Array& values, const Space& to) {
  Table local(from.cell_nodes.rows(), from.cell_count());
  for (Index k = 0; k < local.size(); ++k)
    local(k) = values[from.cell_nodes(k)];
  local = apply_factors(std::vector(from.dimension(), from.basis.values(to.basis.rule().points)), local);
  Array result(to.node_count());
  for (Index k = 0; k < local.size(); ++k)
    result[to.cell_nodes(k)] = local(k);
  return result;
}

} // namespace wavecert::fem
