#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace wavecert {

/// The bytes of a file. Throws InputError if it is unreadable or larger than `max_bytes`.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Like read_bytes, for UTF-8 text: drops a byte-order mark and turns every line ending into '\n'.
std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Lets `write` fill a temporary file beside `path`, then renames it: `path` is never left half written.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path& temporary)>& write);

void write_file(const std::filesystem::path& path, std::string_view contents);

/// Throws InputError unless this program reads format `version` of the file; `newest` is the one that it writes.
void check_format_version(const std::filesystem::path& path, long long version, int newest);

} // namespace wavecert
