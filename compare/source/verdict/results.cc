#include <wavecert/compare/results.h>

namespace wavecert::compare {

Verdict Results::verdict() const {
  for (const Verdict worst : {Verdict::failed, Verdict::inconclusive})
    if (std::any_of(checks.begin(), checks.end(), [&](const Check& check) { return check.verdict == worst; }))
      return worst;
  return Verdict::ok;
}

const Bound* Results::bound(const std::string& key) const {
  const auto found = std::find_if(bounds.begin(), bounds.end(), [&](const auto& named) { return named.key == key; });
  return found == bounds.end() ? nullptr : &found->bound;
}

const char* name(Verdict verdict) {
  return std::array{"ok", "failed", "inconclusive"}[static_cast<unsigned>(verdict)];
}

} // namespace wavecert::compare
