#pragma once

#include <wavecert/params/arrays.h>

// Eigen's vectors are as narrow as the oldest processor's, and it cannot fuse several assignments into one pass.
// These loops are compiled for each width, and the loader picks one. Clang cannot do that for templates.
#if defined(__x86_64__) && !defined(__clang__)
#define WAVECERT_FOR_EACH_WIDTH [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WAVECERT_FOR_EACH_WIDTH
#endif

namespace wavecert::fem {

/// `visit(node)` may touch only its own node. It should capture numbers by value, which keeps them in registers.
template <class Visit>
WAVECERT_FOR_EACH_WIDTH void for_each_node(Index count, Visit visit) {
#pragma omp simd
  for (Index node = 0; node < count; ++node)
    visit(node);
}

/// The same, adding up what `visit` returns.
template <class Visit>
WAVECERT_FOR_EACH_WIDTH double sum_over_nodes(Index count, Visit visit) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index node = 0; node < count; ++node)
    sum += visit(node);
  return sum;
}

} // namespace wavecert::fem
