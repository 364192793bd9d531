#pragma once

#include "space/partition.h"

#include <cstdint>
#include <filesystem>
#include <mutex>

namespace wavecert::fem {

/// The little of HDF5 that a reference needs: attributes of the root, and two-dimensional datasets with checksums.
/// A row of a dataset is a column of a Table. No call throws; good() tells whether all have succeeded.
class Hdf5File {
public:
  enum class Mode { read, create };
  Hdf5File(const std::filesystem::path& path, Mode mode);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File() { close(); }

  bool good() const { return good_; }
  void close();

  void write_attribute(const char* name, const Array& values, bool is_integer = false);
  void write_attribute(const char* name, const std::string& text);
  Array read_attribute(const char* name);
  std::string read_text(const char* name);

  void create_dataset(const char* name, Index rows, Index columns, bool is_integer);
  /// Rows and columns; zeros on failure.
  std::pair<Index, Index> dataset_size(const char* name);
  void write(const char* name, IndexRange rows, IndexRange columns, const double* values);
  Table read(const char* name, IndexRange rows, IndexRange columns);

private:
  class Handle;
  void check(long long status) { good_ = good_ && status >= 0; }
  void transfer(const char* name, IndexRange rows, IndexRange columns, const double* source, double* target);

  /// The library is not thread-safe.
  std::unique_lock<std::mutex> lock_;
  Mode mode_;
  std::int64_t file_ = -1;
  bool good_ = true;
};

} // namespace wavecert::fem
