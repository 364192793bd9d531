#include "report/encoding.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <algorithm>
#include <charconv>

namespace wavecert::compare::report {
namespace {

bool is_number(const std::string& text) {
  double value = 0;
  return std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size();
}

std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !is_number(text))
    text.insert(0, "'");
  if (text.find_first_of(",;\"\n\r") == std::string::npos)
    return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

} // namespace

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (std::size_t column = 0; column < cells.size(); ++column)
    line += (column == 0 ? "" : ",") + csv_cell(cells[column]);
  return line + '\n';
}

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<std::string_view::iterator, 6, 8>>;
  std::string text(Encoder(bytes.begin()), Encoder(bytes.end()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

} // namespace wavecert::compare::report
