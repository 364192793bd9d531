#include "words.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim_all.hpp>
#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace wavecert {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j)
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j])}));
  }
  return row.back();
}

} // namespace

std::string trimmed(std::string_view text) {
  return boost::trim_copy(std::string(text), std::locale::classic());
}

std::string folded(std::string_view text) {
  const std::locale& plain = std::locale::classic();
  return boost::algorithm::trim_fill_copy(boost::to_lower_copy(std::string(text), plain), " ", plain);
}

std::vector<std::string> split_list(std::string_view text) {
  if (trimmed(text).empty())
    return {};
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(') - (letter == ')');
    if (letter == ',' && depth == 0)
      parts.emplace_back();
    else
      parts.back() += letter;
  }
  for (std::string& part : parts)
    part = trimmed(part);
  return parts;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::string typed = folded(word);
  const std::string* closest = nullptr;
  std::size_t least = std::min(typed.size(), 2 + typed.size() / 3);
  for (const std::string& candidate : known)
    if (const std::size_t distance = edit_distance(typed, folded(candidate));
        distance < least || (closest && distance == least && typed.starts_with(folded(candidate)))) {
      least = distance;
      closest = &candidate;
    }
  return closest ? fmt::format("Did you mean '{}'?", *closest) : fmt::format("Use one of: {}.", fmt::join(known, ", "));
}

} // namespace wavecert
