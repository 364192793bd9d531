#pragma once

#include <wavecert/params/errors.h>
#include <wavecert/params/ranks.h>

namespace wavecert::cli {

/// Runs `work` on the first rank. If it throws, all ranks throw, so that none waits for the others for ever.
template <class Work>
void on_first_rank(const Work& work) {
  double failed = 0;
  try {
    if (ranks().index == 0)
      work();
  } catch (const InputError&) {
    ranks().sum({&(failed = 1), 1});
    throw;
  } catch (...) {
    ranks().sum({&(failed = 2), 1});
    throw;
  }
  ranks().sum({&failed, 1});
  if (failed == 1)
    throw InputError("the first rank found bad input");
  if (failed == 2)
    throw ComputationError("the first rank failed");
}

} // namespace wavecert::cli
