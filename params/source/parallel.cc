#include <wavecert/params/parallel.h>

#include <dlfcn.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <mutex>
#include <optional>

namespace wavecert {
namespace {

// OpenBLAS's own pool would compete with ours. It is looked up, since this module does not link a BLAS.
void keep_blas_on_calling_thread() {
  if (void* setter = dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
    reinterpret_cast<void (*)(int)>(setter)(1);
}

} // namespace

void set_thread_count(unsigned count) {
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0)
    limit.emplace(tbb::global_control::max_allowed_parallelism, count);
  keep_blas_on_calling_thread();
}

unsigned thread_count() {
  return std::min<unsigned>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
                            tbb::info::default_concurrency());
}

void for_each_block(Index size, Index block_size, const std::function<void(Index, Index)>& work) {
  static std::once_flag first_call;
  std::call_once(first_call, keep_blas_on_calling_thread);
  const Index blocks = (size + block_size - 1) / block_size;
  const auto run = [&](Index block) { work(block * block_size, std::min(block_size, size - block * block_size)); };
  if (blocks == 1)
    return run(0);
  // Isolation keeps a waiting thread from starting an outer block, which would reuse its thread-local buffers.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(Index{0}, blocks, run); });
}

} // namespace wavecert
