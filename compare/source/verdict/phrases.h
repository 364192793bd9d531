#pragma once

#include <wavecert/compare/bound.h>

#include <fmt/core.h>

namespace wavecert::compare {

/// 10^log10, also where that overflows a double.
inline std::string power_text(double log10) {
  if (!std::isfinite(log10) || std::abs(log10) < 300)
    return fmt::format("{:.3g}", std::pow(10.0, log10));
  return fmt::format("10^{:.4g}", log10);
}

inline std::string bound_text(const Bound& bound) {
  return bound.log10 ? power_text(*bound.log10) : "-";
}

inline std::string sentence_end(const std::string& text) {
  return text.ends_with('.') ? text : text + ".";
}

} // namespace wavecert::compare
