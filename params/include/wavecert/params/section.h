#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wavecert {

/// Declares the keys of one subsection of the parameter file, each once, bound to the variable that it sets. The
/// variable's value at the time is the default. The reader, `template` and the manual all come from these.
/// An optional variable reads and writes `auto` for no value.
class Section {
public:
  struct Key {
    std::string name, documentation, allowed, default_text;
    /// Throws InputError with the cause and the fix; the caller adds the place.
    std::function<void(const std::string&)> read;
  };

  explicit Section(std::string name) : name_(std::move(name)) {}
  const std::string& name() const { return name_; }
  const std::vector<Key>& keys() const { return keys_; }

  void key(Key declaration) { keys_.push_back(std::move(declaration)); }
  void number(const char* name, double& value, double least, double most, const char* documentation);
  void number(const char* name, std::optional<double>& value, double least, double most, const char* documentation);
  void count(const char* name, unsigned& value, unsigned least, unsigned most, const char* documentation);
  void count(const char* name, std::optional<unsigned>& value, unsigned least, unsigned most,
             const char* documentation);
  /// A list separated by commas; `auto` gives the empty list.
  void counts(const char* name, std::vector<unsigned>& values, unsigned least, unsigned most,
              const char* documentation);
  void flag(const char* name, bool& value, const char* documentation);
  void text(const char* name, std::string& value, const char* documentation);

  /// One of the named values. For an optional variable, list {"auto", std::nullopt} among them.
  template <class Value>
  void choice(const char* name, Value& value, const std::vector<std::pair<std::string, Value>>& choices,
              const char* documentation) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& each : choices)
      words.push_back(each.first);
    const auto current =
        std::find_if(choices.begin(), choices.end(), [&](const auto& each) { return each.second == value; });
    word(
        name, words, current->first, [&value, choices](std::size_t chosen) { value = choices[chosen].second; },
        documentation);
  }

private:
  void word(const char* name, const std::vector<std::string>& words, const std::string& default_word,
            const std::function<void(std::size_t)>& choose, const char* documentation);

  std::string name_;
  std::vector<Key> keys_;
};

} // namespace wavecert
