#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace wavecert::testing {

/// A reader of something that users bring, with valid inputs to start from.
struct FuzzTarget {
  /// May throw InputError. Any other exception, a crash or a hang is a bug.
  std::function<void(const std::string& input)> read;
  std::function<std::vector<std::string>()> seeds;

  /// Whether the reader accepts the input.
  bool accepts(const std::string& input) const;
};

const std::map<std::string, FuzzTarget>& fuzz_targets();

} // namespace wavecert::testing
