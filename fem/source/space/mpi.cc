#include "space/partition.h"

#include <wavecert/fem/mpi.h>
#include <wavecert/params/ranks.h>

#include <deal.II/base/index_set.h>
#include <deal.II/base/mpi.h>
#include <deal.II/lac/la_parallel_vector.h>

#include <cstdlib>
#include <mutex>
#include <thread>

namespace wavecert::fem {
namespace {

using GhostedVector = dealii::LinearAlgebra::distributed::Vector<double>;

void reduce(std::span<double> values, MPI_Op operation) {
  constexpr std::size_t most = 1 << 24;
  for (std::size_t begin = 0; begin < values.size(); begin += most)
    MPI_Allreduce(MPI_IN_PLACE, &values[begin], std::min(most, values.size() - begin), MPI_DOUBLE, operation,
                  MPI_COMM_WORLD);
}

/// Carries the values of some nodes to their homes and back.
class Courier {
public:
  Courier(std::vector<Index> nodes, const std::vector<Index>& global_numbers, Index global_size)
      : nodes_(std::move(nodes)) {
    const IndexRange range = home_range(global_size);
    dealii::IndexSet home(global_size), needed(global_size);
    home.add_range(range.begin, range.begin + range.count);
    for (const Index node : nodes_)
      needed.add_index(global_numbers[node]);
    buffer_.reinit(home, needed, MPI_COMM_WORLD);
    for (const Index node : nodes_)
      slots_.push_back(buffer_.get_partitioner()->global_to_local(global_numbers[node]));
  }

  Eigen::Map<Array> home() { return {buffer_.begin(), static_cast<Index>(buffer_.locally_owned_size())}; }

  void add_at_home(const double* values) {
    buffer_.zero_out_ghost_values();
    home().setZero();
    for (std::size_t k = 0; k < nodes_.size(); ++k)
      buffer_.local_element(slots_[k]) = values[nodes_[k]];
    buffer_.compress(dealii::VectorOperation::add);
  }

  void fetch(double* values) {
    buffer_.update_ghost_values();
    for (std::size_t k = 0; k < nodes_.size(); ++k)
      values[nodes_[k]] = buffer_.local_element(slots_[k]);
  }

private:
  std::vector<Index> nodes_;
  std::vector<unsigned> slots_;
  GhostedVector buffer_;
};

class DistributedPartition final : public Partition {
public:
  DistributedPartition(std::vector<Index> global_numbers, Index global_size)
      : Partition(global_numbers.size()), global_numbers_(std::move(global_numbers)), global_size_(global_size),
        shares_(Array::Ones(size())) {
    std::vector<Index> nodes(size());
    std::iota(nodes.begin(), nodes.end(), 0);
    all_ = std::make_unique<Courier>(nodes, global_numbers_, global_size);
    all_->add_at_home(shares_.data());
    all_->fetch(shares_.data());
    shares_ = shares_.inverse();
    std::erase_if(nodes, [&](Index node) { return shares_[node] == 1; });
    shared_ = std::make_unique<Courier>(nodes, global_numbers_, global_size);
  }

  bool is_distributed() const override { return true; }
  Index global_size() const override { return global_size_; }
  Index global_number(Index node) const override { return global_numbers_[node]; }
  Array shares() const override { return shares_; }

  void add_shared(double* values) const override {
    shared_->add_at_home(values);
    shared_->fetch(values);
  }

  Array to_home(const Array& values) const override {
    const Array parts = values * shares_;
    all_->add_at_home(parts.data());
    return all_->home();
  }

  Array from_home(const Array& values) const override {
    Array local(size());
    all_->home() = values;
    all_->fetch(local.data());
    return local;
  }

  void add_over_ranks(std::span<double> values) const override { reduce(values, MPI_SUM); }
  void minimise_over_ranks(std::span<double> values) const override { reduce(values, MPI_MIN); }

  void send_to_first(const Array& values, const std::function<void(const Array&)>& receive) const override {
    if (ranks().index != 0) {
      MPI_Ssend(values.data(), values.size(), MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
      return;
    }
    receive(values);
    for (unsigned rank = 1; rank < ranks().count; ++rank) {
      MPI_Status status;
      int count = 0;
      MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_DOUBLE, &count);
      Array received(count);
      MPI_Recv(received.data(), count, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      receive(received);
    }
  }

private:
  std::vector<Index> global_numbers_;
  Index global_size_;
  Array shares_;
  std::unique_ptr<Courier> all_, shared_;
};

// Null if the program has started MPI itself. Left to its default, deal.II would limit the shared pool of threads.
std::unique_ptr<dealii::Utilities::MPI::MPI_InitFinalize> start_mpi() {
  if (dealii::Utilities::MPI::job_supports_mpi())
    return nullptr;
  static char name[] = "wavecert";
  static char* words[] = {name, nullptr};
  static char** arguments = words;
  static int count = 1;
  return std::make_unique<dealii::Utilities::MPI::MPI_InitFinalize>(count, arguments,
                                                                    std::max(1U, std::thread::hardware_concurrency()));
}

} // namespace

std::shared_ptr<const Partition> distributed_partition(std::vector<Index> global_numbers, Index global_size) {
  return std::make_shared<DistributedPartition>(std::move(global_numbers), global_size);
}

void ensure_mpi() {
  static const auto library = [] {
    // Otherwise Open MPI starts a daemon and probes the network, for a process that talks to nobody.
    std::vector<const char*> added;
    for (const auto& [name, value] :
         {std::pair{"OMPI_MCA_ess_singleton_isolated", "1"}, {"OMPI_MCA_pml", "ob1"}, {"OMPI_MCA_btl", "self"}})
      if (!is_launched_by_mpi() && !std::getenv(name) && setenv(name, value, 0) == 0)
        added.push_back(name);
    auto started = start_mpi();
    for (const char* name : added)
      unsetenv(name);
    return started;
  }();
}

struct MpiSession::State {
  std::unique_ptr<dealii::Utilities::MPI::MPI_InitFinalize> library = start_mpi();
  RankScope scope{{dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD),
                   dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD),
                   [](std::span<double> values) { reduce(values, MPI_SUM); }}};
};

MpiSession::MpiSession() : state_(std::make_unique<State>()) {}
MpiSession::~MpiSession() = default;

} // namespace wavecert::fem
