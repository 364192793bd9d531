#include "equation/preconditioner.h"

extern "C" void dsyevd_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*, int*,
                        const int*, int*);

namespace wavecert::fem {
namespace {

/// The eigenvectors S of one axis, with SᵀMS = I and SᵀKS diagonal.
struct LineModes {
  Table vectors, transposed;
  Array values;
};

LineModes line_modes(const Space& space, unsigned axis, const LatticeAxis& kept) {
  const LineBasis& basis = space.basis;
  const double width = space.cell_width(axis);
  const Table local = line_stiffness(space, axis, Array::Ones(basis.size()));
  Table matrix = Table::Zero(kept.count, kept.count);
  Array mass = Array::Zero(kept.count);
  for (Index cell = 0; cell < space.cells_per_axis[axis]; ++cell)
    for (Index i = 0; i < basis.size(); ++i)
      if (const Index row = kept.place(cell * basis.degree() + i); row >= 0) {
        mass[row] += width * basis.rule().weights[i];
        for (Index j = 0; j < basis.size(); ++j)
          if (const Index column = kept.place(cell * basis.degree() + j); column >= 0)
            matrix(row, column) += local(i, j);
      }
  const Array scale = mass.rsqrt();
  matrix = (matrix.colwise() * scale).rowwise() * scale.transpose();

  const int size = kept.count, leading = std::max(size, 1), work_size = 1 + 6 * size + 2 * size * size,
            index_size = 3 + 5 * size;
  Array values(size), work(work_size);
  std::vector<int> indices(index_size);
  int status = 0;
  dsyevd_("V", "L", &size, matrix.data(), &leading, values.data(), work.data(), &work_size, indices.data(), &index_size,
          &status);
  if (status != 0)
    throw std::runtime_error("LAPACK could not diagonalise the stiffness matrix of an axis");
  matrix.colwise() *= scale;
  return {matrix, matrix.transpose(), values};
}

/// On a box, M and K are sums of tensor products, so the axes' eigenvectors diagonalise both.
struct BoxModes {
  std::vector<LineModes> lines;
  /// The eigenvalues of M⁻¹K for c = 1, and the free nodes, both in the order of the lattice.
  Array values = Array::Zero(1);
  std::vector<int> nodes;

  explicit BoxModes(const WaveEquation& equation) {
    const Space& space = equation.space;
    std::vector<LatticeAxis> axes;
    for (unsigned axis = 0; axis < space.dimension(); ++axis) {
      axes.push_back(free_nodes(equation, axis));
      const Array& added = lines.emplace_back(line_modes(space, axis, axes.back())).values;
      Array sums(values.size() * added.size());
      for (Index k = 0; k < added.size(); ++k)
        sums.segment(k * values.size(), values.size()) = values + added[k];
      values = sums;
    }
    nodes.resize(values.size());
    const std::vector<Index> numbers = lattice_numbers(space, axes);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      if (numbers[k] >= 0)
        nodes[numbers[k]] = space.cell_nodes(k);
  }

  void transform(Table LineModes::*matrix, Array& tensor, Array& spare) const {
    Index inner = 1;
    for (const LineModes& line : lines) {
      contract(line.*matrix, tensor.data(), spare.data(), inner, tensor.size() / (inner * line.values.size()));
      inner *= line.values.size();
      tensor.swap(spare);
    }
  }
};

} // namespace

LatticeAxis free_nodes(const WaveEquation& equation, unsigned axis) {
  const auto is_fixed = [&](unsigned side) {
    return equation.problem.boundary_kind(2 * axis + side) == BoundaryKind::dirichlet ? 1 : 0;
  };
  const Index intervals = Index{equation.space.cells_per_axis[axis]} * equation.space.basis.degree();
  if (equation.problem.periodic_directions.contains(axis))
    return {0, intervals, true};
  return {is_fixed(0), intervals + 1 - is_fixed(0) - is_fixed(1), false};
}

Table line_stiffness(const Space& space, unsigned axis, const Array& squared_speeds) {
  const Table& derivative = space.basis.derivative();
  const Array weights = space.basis.rule().weights * squared_speeds / space.cell_width(axis);
  return matrix_product(derivative.transpose(), derivative.colwise() * weights);
}

PreconditionerFactory diagonalisation(const WaveEquation& equation, double squared_speed) {
  return [&equation, squared_speed, modes = std::make_shared<const BoxModes>(equation)](double shift, double weight) {
    const Array inverse = (shift + weight * squared_speed * modes->values).inverse();
    auto apply = [&equation, modes, inverse, tensor = inverse, spare = inverse](const Array& residual,
                                                                                Array& result) mutable {
      for (Index k = 0; k < tensor.size(); ++k)
        tensor[k] = residual[modes->nodes[k]];
      modes->transform(&LineModes::transposed, tensor, spare);
      tensor *= inverse;
      modes->transform(&LineModes::vectors, tensor, spare);
      equation.clear_fixed(result);
      for (Index k = 0; k < tensor.size(); ++k)
        result[modes->nodes[k]] = tensor[k];
    };
    return StepPreconditioner{std::move(apply), equation.problem.wave_speed.constant().has_value()};
  };
}

} // namespace wavecert::fem
