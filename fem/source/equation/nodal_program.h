#pragma once

#include <wavecert/params/program.h>

namespace wavecert::fem {

/// Formulas that are evaluated at the same points again and again. The parts that depend only on the place are
/// computed once, and those that depend only on the time once a call. Thread-safe.
class NodalProgram {
public:
  NodalProgram(const std::vector<Formula>& formulas, const Table& coordinates);

  /// outputs[k] receives formula k at every point. `unknown` may be null if no formula has u.
  void run(double time, const double* unknown, std::span<double* const> outputs) const;

private:
  Program program_;
  Index size_;
  /// The instructions that are the same at all points, and those that are computed at each.
  std::vector<unsigned> uniform_, varying_;
  /// The uniform instructions whose values are needed at each point.
  std::vector<unsigned> spread_;
  std::vector<std::pair<unsigned, Array>> stored_;
};

} // namespace wavecert::fem
