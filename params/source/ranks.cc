#include <wavecert/params/ranks.h>

#include <utility>

namespace wavecert {
namespace {

Ranks& current_ranks() {
  static Ranks current;
  return current;
}

} // namespace

const Ranks& ranks() {
  return current_ranks();
}

RankScope::RankScope(Ranks scoped) : outer_(std::exchange(current_ranks(), std::move(scoped))) {}

RankScope::~RankScope() {
  current_ranks() = std::move(outer_);
}

} // namespace wavecert
