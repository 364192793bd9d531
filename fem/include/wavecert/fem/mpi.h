#pragma once

#include <memory>

namespace wavecert::fem {

/// Initialises MPI, and makes ranks() the processes of MPI_COMM_WORLD for its lifetime. A program has at most one,
/// made on its main thread. A program that runs alone needs none.
class MpiSession {
public:
  MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace wavecert::fem
