#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>

#include <boost/algorithm/string/replace.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace wavecert {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
  throw ComputationError(fmt::format("{}: cannot write the file: {}. Check the free space and the permissions.",
                                     path.string(), std::strerror(errno)));
}

// Without this, a crash soon after the rename could leave an empty file under the final name.
bool flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0)
    return false;
  const bool flushed = fsync(descriptor) == 0;
  close(descriptor);
  return flushed;
}

} // namespace

std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // In pieces, because a pipe has no size.
  const std::uintmax_t known_size = file && is_regular_file(path) ? file_size(path) : 0;
  std::array<char, 65536> piece{};
  while (file.read(piece.data(), piece.size()) || file.gcount() > 0) {
    bytes.append(piece.data(), file.gcount());
    if (std::max<std::uintmax_t>(known_size, bytes.size()) > max_bytes)
      throw InputError(
          fmt::format("{}: the file is larger than the limit of {} bytes. Check that it is the right file.",
                      path.string(), max_bytes));
  }
  if (!file.eof())
    throw InputError(fmt::format("{}: cannot read the file: {}. Check the path.", path.string(), std::strerror(errno)));
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::string text = read_bytes(path, max_bytes);
  if (text.find('\0') != std::string::npos)
    throw InputError(fmt::format("{}: the file is binary, or is in an encoding such as UTF-16. Save it as UTF-8 text.",
                                 path.string()));
  if (text.starts_with("\xEF\xBB\xBF"))
    text.erase(0, 3);
  boost::replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write) {
  const auto temporary = path.parent_path() / fmt::format(".{}.{}.partial", path.filename().string(), getpid());
  try {
    write(temporary);
    if (!flush_to_disk(temporary) || rename(temporary.c_str(), path.c_str()) != 0)
      fail_to_write(path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  write_atomically(path, [&](const std::filesystem::path& temporary) {
    std::ofstream file(temporary, std::ios::binary);
    file << contents;
    file.close();
    if (!file)
      fail_to_write(path);
  });
}

void check_format_version(const std::filesystem::path& path, long long version, int newest) {
  if (version > newest)
    throw InputError(fmt::format("{}: the file has format {}, which is newer than format {} that this wavecert reads. "
                                 "Upgrade wavecert.",
                                 path.string(), version, newest));
  if (version < 1)
    throw InputError(fmt::format("{}: the file is damaged: there is no format {}.", path.string(), version));
}

} // namespace wavecert
