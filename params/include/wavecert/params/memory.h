#pragma once

#include <string_view>

namespace wavecert {

/// The bytes that this process may use: the least of the machine's memory, its container's limit and `ulimit`.
double memory_limit();

/// Throws InputError, naming the job and giving the advice, if `bytes` is over that limit.
void require_memory(double bytes, std::string_view job, std::string_view advice);

} // namespace wavecert
