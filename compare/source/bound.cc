#include <wavecert/compare/bound.h>

#include <array>
#include <cmath>

namespace wavecert::compare {

Bound Bound::not_applicable(std::string why) {
  Bound bound;
  bound.status = Status::not_applicable;
  bound.reason = std::move(why);
  return bound;
}

std::optional<double> Bound::value() const {
  if (!log10 || !std::isfinite(std::pow(10.0, *log10)))
    return std::nullopt;
  return std::pow(10.0, *log10);
}

const char* name(Status status) {
  return std::array{"holds", "violated", "inconclusive", "not_applicable", "unchecked"}[static_cast<unsigned>(status)];
}

const char* name(Evidence evidence) {
  return std::array{"numerical", "conditional", "rigorous"}[static_cast<unsigned>(evidence)];
}

} // namespace wavecert::compare
