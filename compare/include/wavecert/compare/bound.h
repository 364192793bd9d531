#pragma once

#include <wavecert/params/arrays.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace wavecert::compare {

/// A quantity at ascending times.
struct Curve {
  Array times, values;
};

enum class Status : std::uint8_t { holds, violated, inconclusive, not_applicable, unchecked };
enum class Evidence : std::uint8_t { numerical, conditional, rigorous };

/// An upper bound on the H¹(0,T;L²) error, not squared.
struct Bound {
  /// Kept as a logarithm, since some bounds overflow a double. Never NaN; absent if the bound does not apply.
  std::optional<double> log10;
  Status status = Status::unchecked;
  /// Why the bound does not apply, what it is conditional on, or why it could not be judged.
  std::string reason;
  Evidence evidence = Evidence::numerical;
  std::map<std::string, double> constants;
  /// Choices that are words, such as which Lipschitz constant was used.
  std::map<std::string, std::string> choices;
  /// The share of each term in the bound; they add up to 1.
  std::map<std::string, double> shares;
  /// log10 of the bound on the error in H¹(0,t;L²).
  Curve log10_over_time;

  static Bound not_applicable(std::string why);

  /// Absent if the bound overflows or does not apply.
  std::optional<double> value() const;
};

const char* name(Status status);
const char* name(Evidence evidence);

} // namespace wavecert::compare
