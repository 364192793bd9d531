#include "model_files/numbers.h"
#include "model_files/pickle.h"
#include "model_files/state_dict.h"

#include <wavecert/params/errors.h>

#include <fmt/ranges.h>
#include <zip.h>

namespace wavecert::pinn::model_files {
namespace {

/// The members of a torch.save archive, which all lie in one folder.
class Archive {
public:
  explicit Archive(std::string_view bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr);
    if (!zip_) {
      zip_source_free(source);
      throw InputError("its zip archive is truncated or damaged");
    }
    const char* first = zip_get_name(zip_.get(), 0, ZIP_FL_ENC_RAW);
    const std::string_view name = first != nullptr ? first : "";
    folder_ = name.substr(0, name.find('/') + 1);
  }

  bool contains(const std::string& name) const { return locate(name) >= 0; }

  std::string read(const std::string& name, std::uintmax_t max_bytes) {
    zip_stat_t status;
    const zip_int64_t index = locate(name);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        index >= 0 ? zip_fopen_index(zip_.get(), index, 0) : nullptr, zip_fclose);
    if (!file || zip_stat_index(zip_.get(), index, 0, &status) != 0)
      throw InputError(fmt::format("its member {} is missing or damaged", name));
    if (status.size > std::min(max_bytes, unread_limit_))
      throw InputError(fmt::format("its member {} has {} bytes, which is over the limit", name, status.size));
    unread_limit_ -= status.size;
    // The checksum is compared only by a read that goes past the end.
    std::string bytes(status.size, '\0');
    char beyond = 0;
    if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
        zip_fread(file.get(), &beyond, 1) != 0)
      throw InputError(fmt::format("its member {} is damaged", name));
    return bytes;
  }

private:
  zip_int64_t locate(const std::string& name) const {
    return zip_name_locate(zip_.get(), (folder_ + name).c_str(), ZIP_FL_ENC_RAW);
  }

  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
  std::string folder_;
  std::uintmax_t unread_limit_ = max_file_bytes;
};

/// Finds the tensors in a pickle, by the calls that would rebuild them.
class Checkpoint {
public:
  explicit Checkpoint(Archive& archive)
      : archive_(archive), bytes_(archive.read("data.pkl", max_pickle_bytes)), pickle_(read_pickle(bytes_)) {}

  StateDict only_network() {
    const PickledObject& root = pickle_.objects[pickle_.root];
    std::map<std::string, const PickledObject*> networks;
    find_networks(root, "", 0, networks);
    if (networks.empty())
      throw InputError(fmt::format("it holds no state_dict with weights. If it holds a whole module, that is code, "
                                   "which is never run: save model.state_dict(), or {}",
                                   export_advice));
    if (networks.size() > 1)
      throw InputError(fmt::format("it holds several networks, such as '{}' and '{}'; save the state_dict of one alone",
                                   networks.begin()->first, networks.rbegin()->first));
    const PickledObject& network = *networks.begin()->second;
    StateDict state{{}, module_names(network)};
    for (const auto& [name, value] : entries(network))
      if (const PickledObject* arguments = tensor_arguments(*value))
        try {
          state.tensors[name] = read_tensor(*arguments);
        } catch (const InputError& error) {
          throw InputError(fmt::format("the tensor '{}': {}", name, error.what()));
        }
      else if (value->kind == Kind::call && name.ends_with("bias"))
        throw InputError(fmt::format("'{}' is not an ordinary tensor; {}", name, export_advice));
    return state;
  }

private:
  using Kind = PickledObject::Kind;

  const PickledObject& item(const PickledObject& object, std::size_t index, std::optional<Kind> kind = {}) const {
    if (index >= object.items.size() || (kind && pickle_.objects[object.items[index]].kind != *kind))
      throw InputError("its pickle is not laid out as torch.save writes it");
    return pickle_.objects[object.items[index]];
  }

  /// Such as "collections.OrderedDict"; empty unless the object is a class or function.
  std::string global_name(const PickledObject& object) const {
    return object.kind == Kind::global ? fmt::format("{:.99}.{:.99}", item(object, 0).text, item(object, 1).text) : "";
  }

  std::string callee(const PickledObject& object) const {
    return object.kind == Kind::call ? global_name(item(object, 0)) : "";
  }

  /// The entries of a dictionary; none for other objects. The keys of a list are its positions.
  std::map<std::string, const PickledObject*> entries(const PickledObject& object) const {
    std::map<std::string, const PickledObject*> found;
    if (object.kind == Kind::sequence)
      for (std::size_t k = 0; k < object.items.size(); ++k)
        found[std::to_string(k)] = &item(object, k);
    if (object.kind == Kind::dictionary || callee(object) == "collections.OrderedDict")
      for (std::size_t k = object.kind == Kind::call ? 2 : 0; k + 1 < object.items.size(); k += 2) {
        const PickledObject& key = item(object, k);
        found[key.kind == Kind::text ? std::string(key.text.substr(0, 999)) : std::to_string(key.integer)] =
            &item(object, k + 1);
      }
    return found;
  }

  std::set<std::string> module_names(const PickledObject& network) const {
    std::set<std::string> names;
    if (network.attributes)
      if (const auto attributes = entries(pickle_.objects[*network.attributes]); attributes.contains("_metadata"))
        for (const auto& entry : entries(*attributes.at("_metadata")))
          names.insert(entry.first);
    return names;
  }

  /// The storage, offset, shape and strides of a tensor; null for other objects.
  const PickledObject* tensor_arguments(const PickledObject& object) const {
    const PickledObject& data =
        callee(object).starts_with("torch._utils._rebuild_parameter") ? item(item(object, 1), 0) : object;
    return callee(data) == "torch._utils._rebuild_tensor_v2" ? &item(data, 1) : nullptr;
  }

  void find_networks(const PickledObject& object, const std::string& path, int depth,
                     std::map<std::string, const PickledObject*>& networks) {
    if (depth > 4 || !visited_.insert(&object).second)
      return;
    for (const auto& [name, value] : entries(object)) {
      if ((name == "weight" || name.ends_with(".weight")) && tensor_arguments(*value) != nullptr)
        networks[path] = &object;
      find_networks(*value, path.empty() ? name : fmt::format("{}/{}", path, name), depth + 1, networks);
    }
  }

  Index size_at(const PickledObject& object, std::size_t index) const {
    const Index size = item(object, index, Kind::integer).integer;
    if (size < 0 || size > Index{max_file_bytes})
      throw InputError("a size is negative or over the limit");
    return size;
  }

  StoredTensor read_tensor(const PickledObject& arguments) {
    static const std::map<std::string, NumberType> types{{"torch.DoubleStorage", NumberType::float64},
                                                         {"torch.FloatStorage", NumberType::float32},
                                                         {"torch.HalfStorage", NumberType::float16},
                                                         {"torch.BFloat16Storage", NumberType::bfloat16}};
    const PickledObject& storage = item(item(arguments, 0, Kind::persistent), 0);
    const PickledObject &shape = item(arguments, 2), &strides = item(arguments, 3);
    const auto type = types.find(global_name(item(storage, 1)));
    StoredTensor tensor{std::ssize(shape.items), {}};
    if (type == types.end() || tensor.rank < 1 || tensor.rank > 2)
      return {};
    if (arguments.items.size() > 6) // marks a view whose values are the negatives of those stored
      throw InputError(fmt::format("it is a view with settings of its own; {}", export_advice));

    const Index offset = size_at(arguments, 1), rows = size_at(shape, 0), row_stride = size_at(strides, 0);
    const Index columns = tensor.rank == 2 ? size_at(shape, 1) : 1,
                column_stride = tensor.rank == 2 ? size_at(strides, 1) : 0;
    weight_count_ += rows * columns;
    if (rows * columns == 0 || weight_count_ > max_weights)
      throw InputError(
          fmt::format("it is empty, or the network has more than {} weights, which is the limit", max_weights));
    const std::string key(item(storage, 2, Kind::text).text);
    if (!storages_.contains(key))
      storages_[key] = archive_.read("data/" + key, max_file_bytes);
    const std::string& bytes = storages_[key];
    if (offset + (rows - 1) * row_stride + (columns - 1) * column_stride >=
        Index(bytes.size() / byte_size(type->second)))
      throw InputError("it reaches beyond its data; the file is damaged");
    tensor.values.resize(rows, columns);
    for (Index i = 0; i < rows; ++i)
      for (Index j = 0; j < columns; ++j)
        tensor.values(i, j) = decode(bytes, type->second, offset + i * row_stride + j * column_stride);
    return tensor;
  }

  Archive& archive_;
  std::string bytes_;
  Pickle pickle_;
  std::set<const PickledObject*> visited_;
  std::map<std::string, std::string> storages_;
  Index weight_count_ = 0;
};

} // namespace

StateDict read_state_dict(std::string_view bytes) {
  Archive archive(bytes);
  if (archive.contains("constants.pkl"))
    throw InputError(fmt::format("it is a TorchScript archive, which holds code; {}", export_advice));
  if (!archive.contains("data.pkl"))
    throw InputError("it is a zip archive that torch.save did not write; export the model to ONNX");
  if (archive.contains("byteorder") && archive.read("byteorder", 16) != "little")
    throw InputError(fmt::format("it was saved on a big-endian machine; {}", export_advice));
  return Checkpoint(archive).only_network();
}

} // namespace wavecert::pinn::model_files
