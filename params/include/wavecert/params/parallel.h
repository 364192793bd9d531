#pragma once

#include <wavecert/params/arrays.h>

#include <functional>

namespace wavecert {

/// Limits the one thread pool that all modules share; 0 means all cores. BLAS calls stay on their caller's thread.
void set_thread_count(unsigned count);
unsigned thread_count();

/// Calls `work(begin, count)` in parallel for consecutive blocks that cover [0, size). The blocks do not depend on
/// the thread count. Calls may nest, and exceptions reach the caller.
void for_each_block(Index size, Index block_size, const std::function<void(Index begin, Index count)>& work);

} // namespace wavecert
