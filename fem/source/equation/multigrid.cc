#include "equation/preconditioner.h"

#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_sparsity_pattern.h>
#include <deal.II/lac/trilinos_vector.h>

#include <mutex>

namespace wavecert::fem {
namespace {

namespace trilinos = dealii::TrilinosWrappers;

/// MPI lets one thread at a time call it, and a study may solve several problems at once.
std::mutex trilinos_mutex;

class Multigrid {
public:
  Multigrid(const WaveEquation& equation, double shift, double weight) : equation_(equation) {
    const Partition& partition = *equation.space.partition;
    const MPI_Comm communicator = partition.is_distributed() ? MPI_COMM_WORLD : MPI_COMM_SELF;
    const IndexRange range =
        partition.is_distributed() ? home_range(partition.global_size()) : IndexRange{0, partition.size()};
    dealii::IndexSet home(partition.global_size());
    home.add_range(range.begin, range.begin + range.count);

    Array is_free = Array::Ones(partition.size());
    equation.clear_fixed(is_free);
    const auto for_each_entry = [&](const auto& add) {
      const auto add_local = [&](Index row, Index column, double value) {
        add(partition.global_number(row), partition.global_number(column), value);
      };
      Array diagonal = shift * equation.shared_mass;
      equation.stiffness.for_each_edge([&](int node, int other, double edge_weight) {
        diagonal[node] += weight * edge_weight;
        diagonal[other] += weight * edge_weight;
        if (is_free[node] * is_free[other] > 0) {
          add_local(node, other, -weight * edge_weight);
          add_local(other, node, -weight * edge_weight);
        }
      });
      for (Index node = 0; node < diagonal.size(); ++node)
        add_local(node, node, diagonal[node]);
    };
    trilinos::SparsityPattern pattern(home, communicator, 2 * equation.space.dimension() + 1);
    for_each_entry([&](Index row, Index column, double) { pattern.add(row, column); });
    pattern.compress();
    matrix_.reinit(pattern);
    for_each_entry([&](Index row, Index column, double value) { matrix_.add(row, column, value); });
    matrix_.compress(dealii::VectorOperation::add);

    trilinos::PreconditionAMG::AdditionalData settings;
    // The lattice is stretched near the faces of each cell, so aggregates must follow the strong connections.
    settings.aggregation_threshold = 0.05;
    settings.smoother_sweeps = 1;
    settings.smoother_type = "symmetric Gauss-Seidel";
    cycle_.initialize(matrix_, settings);
    source_.reinit(home, communicator);
    result_.reinit(home, communicator);
  }

  void apply(const Array& residual, Array& result) {
    const Partition& partition = *equation_.space.partition;
    Array home = partition.to_home(residual);
    std::copy_n(home.data(), home.size(), source_.begin());
    cycle_.vmult(result_, source_);
    std::copy_n(result_.begin(), home.size(), home.data());
    result = partition.from_home(home);
    equation_.clear_fixed(result);
  }

private:
  const WaveEquation& equation_;
  trilinos::SparseMatrix matrix_;
  trilinos::PreconditionAMG cycle_;
  trilinos::MPI::Vector source_, result_;
};

} // namespace

StepPreconditioner multigrid(const WaveEquation& equation, double shift, double weight) {
  const auto destroy = [](const Multigrid* solver) {
    const std::scoped_lock lock(trilinos_mutex);
    delete solver;
  };
  std::unique_lock lock(trilinos_mutex);
  ensure_mpi();
  const std::shared_ptr<Multigrid> solver(new Multigrid(equation, shift, weight), destroy);
  lock.unlock();
  const auto apply = [solver](const Array& residual, Array& result) {
    const std::scoped_lock applying(trilinos_mutex);
    solver->apply(residual, result);
  };
  return {.apply = apply, .is_thread_safe = false};
}

} // namespace wavecert::fem
