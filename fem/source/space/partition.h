#pragma once

#include <wavecert/params/arrays.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace wavecert::fem {

/// How the nodes are divided over the ranks. A rank holds every node of its cells, so neighbours share some. Each
/// node also has one home: the ranks split the global numbers into consecutive ranges.
/// This class is the case of a single rank. In the distributed case, all functions that move values are collective.
class Partition {
public:
  explicit Partition(Index size) : size_(size) {}
  virtual ~Partition() = default;

  /// The number of nodes on this rank.
  Index size() const { return size_; }
  virtual bool is_distributed() const { return false; }
  virtual Index global_size() const { return size_; }
  virtual Index global_number(Index node) const { return node; }
  /// For each node, 1 ÷ the number of ranks that hold it.
  virtual Array shares() const { return Array::Ones(size_); }

  /// Replaces the value at each shared node by its sum over the ranks.
  virtual void add_shared(double*) const {}
  /// Between values at this rank's nodes, and values in its home range.
  virtual Array to_home(const Array& values) const { return values; }
  virtual Array from_home(const Array& values) const { return values; }

  virtual void add_over_ranks(std::span<double>) const {}
  virtual void minimise_over_ranks(std::span<double>) const {}
  /// Passes the values of each rank in turn to `receive` on rank 0.
  virtual void send_to_first(const Array& values, const std::function<void(const Array&)>& receive) const {
    receive(values);
  }

  double sum(double value) const;
  double max(double value) const;
  /// The values of all ranks, one after the other.
  Array concatenate(const Array& values) const;

private:
  Index size_;
};

struct IndexRange {
  Index begin, count;
};

/// This rank's part of 0, …, size − 1, among ranks().
IndexRange home_range(Index size);

/// The partition over MPI_COMM_WORLD in which this rank holds the nodes with these ascending global numbers.
std::shared_ptr<const Partition> distributed_partition(std::vector<Index> global_numbers, Index global_size);

/// Runs `work` on each of ranks(). If it throws on any, all throw the error of the first such rank.
void throw_together(const std::function<void()>& work);

/// Starts MPI for this process alone, unless it is running. Trilinos needs it.
void ensure_mpi();

} // namespace wavecert::fem
