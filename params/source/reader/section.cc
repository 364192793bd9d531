#include "words.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/formula.h>
#include <wavecert/params/section.h>

#include <fmt/format.h>

namespace wavecert {
namespace {

struct NumberRange {
  double least, most;
  bool is_whole;

  std::string words() const { return fmt::format("a {}number from {} to {}", is_whole ? "whole " : "", least, most); }

  double read(const std::string& text) const {
    std::optional<double> value;
    try {
      value = Formula::parse(text, {0, false, false}).constant();
    } catch (const InputError&) {
      value.reset(); // the message below says more than the parser's
    }
    if (!value || *value < least || *value > most || (is_whole && *value != std::round(*value)))
      throw InputError(fmt::format("'{:.40}' is not allowed. Give {}{}.", text, words(),
                                   !is_whole && text.find(',') != std::string::npos ? ", with a decimal point" : ""));
    return *value;
  }
};

bool is_automatic(const std::string& text) {
  return text.empty() || folded(text) == "auto";
}

template <class Number>
Section::Key number_key(const char* name, Number& value, NumberRange range, const char* documentation) {
  return {name, documentation, range.words(), fmt::format("{}", value),
          [&value, range](const std::string& text) { value = static_cast<Number>(range.read(text)); }};
}

template <class Number>
Section::Key number_key(const char* name, std::optional<Number>& value, NumberRange range, const char* documentation) {
  return {name, documentation, "auto, or " + range.words(), value ? fmt::format("{}", *value) : "auto",
          [&value, range](const std::string& text) {
            value = is_automatic(text) ? std::nullopt : std::optional(static_cast<Number>(range.read(text)));
          }};
}

} // namespace

void Section::number(const char* name, double& value, double least, double most, const char* documentation) {
  key(number_key(name, value, {least, most, false}, documentation));
}

void Section::number(const char* name, std::optional<double>& value, double least, double most,
                     const char* documentation) {
  key(number_key(name, value, {least, most, false}, documentation));
}

void Section::count(const char* name, unsigned& value, unsigned least, unsigned most, const char* documentation) {
  key(number_key(name, value, {1.0 * least, 1.0 * most, true}, documentation));
}

void Section::count(const char* name, std::optional<unsigned>& value, unsigned least, unsigned most,
                    const char* documentation) {
  key(number_key(name, value, {1.0 * least, 1.0 * most, true}, documentation));
}

void Section::counts(const char* name, std::vector<unsigned>& values, unsigned least, unsigned most,
                     const char* documentation) {
  const NumberRange range{1.0 * least, 1.0 * most, true};
  key({name, documentation, "auto, or a list with commas, each " + range.words(),
       values.empty() ? "auto" : fmt::format("{}", fmt::join(values, ", ")), [&values, range](const std::string& text) {
         values.clear();
         if (!is_automatic(text))
           for (const std::string& part : split_list(text))
             values.push_back(static_cast<unsigned>(range.read(part)));
       }});
}

void Section::flag(const char* name, bool& value, const char* documentation) {
  choice<bool>(name, value, {{"true", true}, {"false", false}}, documentation);
}

void Section::text(const char* name, std::string& value, const char* documentation) {
  key({name, documentation, "text", value, [&value](const std::string& given) { value = given; }});
}

void Section::word(const char* name, const std::vector<std::string>& words, const std::string& default_word,
                   const std::function<void(std::size_t)>& choose, const char* documentation) {
  key({name, documentation, fmt::format("{}", fmt::join(words, ", ")), default_word,
       [words, choose](const std::string& given) {
         const auto found = std::find_if(words.begin(), words.end(),
                                         [&](const std::string& each) { return folded(each) == folded(given); });
         if (found == words.end())
           throw InputError(fmt::format("'{:.40}' is not allowed. {}", given, suggestion(given, words)));
         choose(found - words.begin());
       }});
}

} // namespace wavecert
