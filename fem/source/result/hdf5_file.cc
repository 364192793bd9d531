#include "result/hdf5_file.h"

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <utility>

namespace wavecert::fem {
namespace {

std::mutex hdf5_mutex;

/// Once a write has failed, HDF5 1.10 crashes in its own shutdown, which it runs at exit and in MPI_Finalize. Started
/// before MPI and told not to, it leaves that to us.
struct Hdf5Library {
  Hdf5Library() {
    H5dont_atexit();
    H5open();
  }
  ~Hdf5Library() {
    if (!has_failed_to_write)
      H5close();
  }
  bool has_failed_to_write = false;
} hdf5_library;

hid_t stored_type(bool is_integer) {
  return is_integer ? H5T_STD_I64LE : H5T_IEEE_F64LE;
}

std::array<hsize_t, 2> extents(Index rows, Index columns) {
  return {static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
}

} // namespace

/// Any object of the library, which is closed at the end of the scope.
class Hdf5File::Handle {
public:
  Handle(Hdf5File& file, hid_t id) : id_(id) { file.check(id); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0)
      H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

private:
  hid_t id_;
};

Hdf5File::Hdf5File(const std::filesystem::path& path, Mode mode) : lock_(hdf5_mutex), mode_(mode) {
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(*this, H5Pcreate(H5P_FILE_ACCESS));
  // From this version of the format on, the structure of the file has checksums too.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Files are renamed into place, and the file systems of clusters often refuse locks.
  check(H5Pset_file_locking(access, false, true));
  file_ = mode == Mode::read ? H5Fopen(path.c_str(), H5F_ACC_RDONLY, access)
                             : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  check(file_);
}

void Hdf5File::close() {
  if (file_ >= 0)
    check(H5Fclose(std::exchange(file_, -1)));
  hdf5_library.has_failed_to_write |= mode_ == Mode::create && !good_;
}

void Hdf5File::write_attribute(const char* name, const Array& values, bool is_integer) {
  const hsize_t size = values.size();
  const Handle shape(*this, size == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, nullptr));
  const Handle attribute(*this, H5Acreate(file_, name, stored_type(is_integer), shape, H5P_DEFAULT, H5P_DEFAULT));
  if (size > 0)
    check(H5Awrite(attribute, H5T_NATIVE_DOUBLE, values.data()));
}

void Hdf5File::write_attribute(const char* name, const std::string& text) {
  const Handle type(*this, H5Tcopy(H5T_C_S1)), shape(*this, H5Screate(H5S_SCALAR));
  check(H5Tset_size(type, text.size() + 1));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  check(H5Awrite(Handle(*this, H5Acreate(file_, name, type, shape, H5P_DEFAULT, H5P_DEFAULT)), type, text.c_str()));
}

Array Hdf5File::read_attribute(const char* name) {
  const Handle attribute(*this, H5Aopen(file_, name, H5P_DEFAULT)), shape(*this, H5Aget_space(attribute));
  const hssize_t size = H5Sget_simple_extent_npoints(shape);
  check(size <= max_dimension ? size : -1);
  Array values = Array::Zero(good_ ? size : 0);
  if (values.size() > 0)
    check(H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()));
  return values;
}

std::string Hdf5File::read_text(const char* name) {
  const Handle attribute(*this, H5Aopen(file_, name, H5P_DEFAULT)), type(*this, H5Aget_type(attribute)),
      shape(*this, H5Aget_space(attribute));
  good_ = good_ && H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
          H5Sget_simple_extent_npoints(shape) == 1 && H5Tget_size(type) < 1 << 28;
  if (!good_)
    return {};
  std::string text(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, text.data()));
  return text.substr(0, text.find('\0'));
}

void Hdf5File::create_dataset(const char* name, Index rows, Index columns, bool is_integer) {
  // Chunks of about equal size, so that the last is not mostly padding.
  const auto part = [](Index size, Index most) {
    const Index parts = (size + most - 1) / most;
    return (size + parts - 1) / parts;
  };
  const Index width = part(columns, 65536);
  const Handle shape(*this, H5Screate_simple(2, extents(rows, columns).data(), nullptr)),
      settings(*this, H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_chunk(settings, 2, extents(part(rows, std::max<Index>(1, 2048 / width)), width).data()));
  check(H5Pset_fletcher32(settings));
  check(H5Pset_obj_track_times(settings, false));
  const Handle dataset(*this,
                       H5Dcreate(file_, name, stored_type(is_integer), shape, H5P_DEFAULT, settings, H5P_DEFAULT));
}

std::pair<Index, Index> Hdf5File::dataset_size(const char* name) {
  const Handle dataset(*this, H5Dopen(file_, name, H5P_DEFAULT)), shape(*this, H5Dget_space(dataset));
  std::array<hsize_t, 2> size{};
  good_ =
      good_ && H5Sget_simple_extent_ndims(shape) == 2 && H5Sget_simple_extent_dims(shape, size.data(), nullptr) == 2;
  // Nothing is compressed, so a size that the file cannot hold is damage.
  hsize_t bytes = 0;
  good_ = good_ && H5Fget_filesize(file_, &bytes) >= 0 && std::max(size[0], size[1]) <= bytes &&
          static_cast<double>(size[0]) * size[1] <= bytes;
  return good_ ? std::pair<Index, Index>(size[0], size[1]) : std::pair<Index, Index>();
}

void Hdf5File::transfer(const char* name, IndexRange rows, IndexRange columns, const double* source, double* target) {
  if (rows.count * columns.count == 0 || !good_)
    return;
  const auto count = extents(rows.count, columns.count);
  const Handle dataset(*this, H5Dopen(file_, name, H5P_DEFAULT)), part(*this, H5Dget_space(dataset)),
      memory(*this, H5Screate_simple(2, count.data(), nullptr));
  check(H5Sselect_hyperslab(part, H5S_SELECT_SET, extents(rows.begin, columns.begin).data(), nullptr, count.data(),
                            nullptr));
  check(source ? H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, part, H5P_DEFAULT, source)
               : H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, part, H5P_DEFAULT, target));
  if (source)
    check(H5Dflush(dataset));
}

void Hdf5File::write(const char* name, IndexRange rows, IndexRange columns, const double* values) {
  transfer(name, rows, columns, values, nullptr);
}

Table Hdf5File::read(const char* name, IndexRange rows, IndexRange columns) {
  Table values = Table::Zero(columns.count, rows.count);
  transfer(name, rows, columns, nullptr, values.data());
  good_ = good_ && values.allFinite();
  return values;
}

} // namespace wavecert::fem
