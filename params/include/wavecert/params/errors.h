#pragma once

#include <stdexcept>

namespace wavecert {

/// The user's input is wrong (exit status 2). The message names the place, the cause and the fix.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input was valid, but the computation failed (exit status 3). The message names the likely cause.
struct ComputationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The computation stopped because its Monitor asked it to.
struct Interrupted : ComputationError {
  Interrupted() : ComputationError("interrupted") {}
};

} // namespace wavecert
