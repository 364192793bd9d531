#pragma once

#include <functional>
#include <span>

namespace wavecert {

/// The MPI processes that share the current computation. All of them make the same calls with the same arguments.
struct Ranks {
  unsigned index = 0;
  unsigned count = 1;
  /// Replaces each value by its sum over the ranks, with the same bits on every rank. For the main thread only.
  std::function<void(std::span<double>)> sum = [](std::span<double>) {};
};

/// One rank, unless a RankScope says otherwise.
const Ranks& ranks();

/// Sets ranks() for its lifetime. With Ranks{}, each process works alone.
class RankScope {
public:
  explicit RankScope(Ranks scoped);
  RankScope(const RankScope&) = delete;
  RankScope& operator=(const RankScope&) = delete;
  ~RankScope();

private:
  Ranks outer_;
};

/// Whether mpirun, mpiexec or srun started this process. It only reads the environment.
bool is_launched_by_mpi();

} // namespace wavecert
