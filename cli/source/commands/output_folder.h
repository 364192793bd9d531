#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace wavecert::cli {

/// A folder for results that never destroys earlier ones. A run writes into unfinished/. Publishing moves what it
/// would replace to earlier/N/, and then its own files into place. Only the first rank touches the disk.
class OutputFolder {
public:
  /// Throws InputError if the folder cannot be written, or another run is using it.
  OutputFolder(std::filesystem::path folder, bool keep_unfinished);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return folder_; }
  std::filesystem::path unfinished() const { return folder_ / "unfinished"; }

  /// Returns a sentence that says where everything is.
  std::string publish();

private:
  void set_aside(const std::filesystem::path& name);

  std::filesystem::path folder_, earlier_;
  int lock_ = -1;
};

} // namespace wavecert::cli
