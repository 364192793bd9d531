#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace wavecert::pinn::model_files {

/// A Python object as a pickle describes it. Nothing is imported or called: a call is only recorded.
struct PickledObject {
  enum class Kind {
    other,
    integer,
    text,
    sequence,   ///< a tuple, list or set
    dictionary, ///< items: key, value, key, ...
    global,     ///< a class or function; items: the texts of its module and its name
    call,       ///< items: the callable, the arguments, then any keys and values that were put into the result
    persistent, ///< items: the identifier of data outside the pickle
  };

  Kind kind = Kind::other;
  std::int64_t integer = 0;
  std::string_view text = {};
  std::vector<std::size_t> items = {};                  ///< positions in Pickle::objects
  std::optional<std::size_t> attributes = std::nullopt; ///< the position of the state that was given to it
};

struct Pickle {
  std::vector<PickledObject> objects;
  std::size_t root = 0;
};

/// Reads protocols 2 to 5. The texts point into `bytes`. Throws InputError if the pickle is damaged.
Pickle read_pickle(std::string_view bytes);

} // namespace wavecert::pinn::model_files
