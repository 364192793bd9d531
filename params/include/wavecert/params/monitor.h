#pragma once

#include <wavecert/params/errors.h>

#include <functional>
#include <string_view>

namespace wavecert {

/// How a long computation talks to its caller. The default is silent and never interrupts.
struct Monitor {
  /// Receives one line of progress. Call it freely: the receiver limits the rate.
  std::function<void(std::string_view)> report = [](std::string_view) {};
  std::function<bool()> interrupted = [] { return false; };

  void throw_if_interrupted() const {
    if (interrupted())
      throw Interrupted();
  }
};

} // namespace wavecert
