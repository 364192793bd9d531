#include <wavecert/params/ranks.h>

#include <cstdlib>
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

bool is_launched_by_mpi() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") || std::getenv("PMI_SIZE") || std::getenv("PMIX_RANK");
}

} // namespace wavecert
