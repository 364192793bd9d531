#include "words.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>
#include <wavecert/params/point_text.h>
#include <wavecert/params/probe_table.h>

#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include <charconv>
#include <sstream>

namespace wavecert {
namespace {

constexpr std::uintmax_t max_table_bytes = 2ULL << 30;
constexpr unsigned max_title_rows = 100;

std::string column_name(unsigned column, unsigned dimension) {
  return dimension > 3 && column < dimension ? fmt::format("x{}", column + 1)
                                             : Formula(column_variable(column, dimension)).text();
}

std::vector<std::string> split_row(const std::string& row, char separator) {
  const boost::escaped_list_separator<char> splitter("", std::string(1, separator), "\"");
  const boost::tokenizer fields(row, splitter);
  std::vector<std::string> parts(fields.begin(), fields.end());
  if (separator == ' ')
    std::erase(parts, "");
  return parts;
}

struct Header {
  char separator;
  std::size_t width;
  std::vector<std::size_t> positions; ///< of each coordinate
};

std::optional<Header> as_header(std::string row, unsigned dimension) {
  row.erase(0, row.find_first_not_of("#% ")); // as NumPy and COMSOL write it
  for (const char separator : {',', ';', '\t', ' '}) {
    std::vector<std::string> names = split_row(row, separator);
    std::transform(names.begin(), names.end(), names.begin(), folded);
    Header header{separator, names.size(), {}};
    for (unsigned column = 0; column <= dimension; ++column) {
      const auto is_it = [&](const std::string& name) {
        return name == Formula(column_variable(column, dimension)).text() ||
               (column < dimension && name == fmt::format("x{}", column + 1));
      };
      if (std::count_if(names.begin(), names.end(), is_it) == 1)
        header.positions.push_back(std::find_if(names.begin(), names.end(), is_it) - names.begin());
    }
    if (header.positions.size() == dimension + 1)
      return header;
  }
  return std::nullopt;
}

// A spreadsheet's #N/A and a label such as #1 are cells.
bool is_comment(const std::string& row, const Header& header) {
  return row.starts_with("# ") || (row.starts_with('#') && row.find(header.separator) == std::string::npos);
}

std::optional<double> cell_number(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  const char* begin = cell.data() + std::min(cell.find_first_not_of(" \t+"), cell.size());
  const char* end = cell.data() + (cell.find_last_not_of(" \t") + 1);
  double number = 0;
  if (begin >= end)
    return std::nullopt;
  const auto [stop, error] = std::from_chars(begin, end, number);
  return error == std::errc() && stop == end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

void read_point(const std::string& row, const Header& header, const Problem& problem, Array& point) {
  const std::vector<std::string> cells = split_row(row, header.separator);
  const unsigned dimension = problem.dimension();
  const auto is_blank = [](const std::string& cell) { return trimmed(cell).empty(); };
  if (cells.size() <= *std::max_element(header.positions.begin(), header.positions.end()) ||
      !std::all_of(cells.begin() + std::min(header.width, cells.size()), cells.end(), is_blank))
    throw InputError(
        fmt::format("the row has {} values, but the header has {}. With decimal commas, separate the values "
                    "by semicolons.",
                    cells.size(), header.width));
  for (unsigned column = 0; column <= dimension; ++column) {
    const std::optional<double> number = cell_number(cells[header.positions[column]]);
    if (!number)
      throw InputError(fmt::format("'{:.40}' in column {} is not a number. Correct it, or remove the row.",
                                   cells[header.positions[column]], column_name(column, dimension)));
    point[column] = *number;
  }
  const double time = point[dimension] / problem.end_time;
  if (time < -1e-12 || time > 1 + 1e-12 || !problem.domain->contains(point.head(dimension)))
    throw InputError(fmt::format("the point {} is outside the domain, or outside the time from 0 to {}. Correct it, or "
                                 "remove the row.",
                                 point_text(point), problem.end_time));
}

} // namespace

Points read_probe_table(const std::filesystem::path& file, const Problem& problem) {
  std::istringstream rows(read_text(file, max_table_bytes));
  const unsigned dimension = problem.dimension();
  std::optional<Header> header;
  std::vector<double> coordinates;
  Array point(dimension + 1);
  unsigned number = 0;
  for (std::string row; std::getline(rows, row) && (header || number < max_title_rows);) {
    ++number;
    if (row.find_first_not_of(" \t,;\"") == std::string::npos || (header && is_comment(row, *header)))
      continue;
    // A title may name the columns too, so the last such row above the points is the header.
    if (const auto found = coordinates.empty() ? as_header(row, dimension) : std::nullopt; found || !header) {
      header = found;
      continue;
    }
    try {
      read_point(row, *header, problem, point);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: row {}: {}", file.string(), number, error.what()));
    }
    coordinates.insert(coordinates.end(), point.begin(), point.end());
  }
  if (!header) {
    const std::string names = probe_table_text(Points(0, dimension + 1), {});
    throw InputError(fmt::format("{}: no header row names each of the columns {} once. Add or correct the header.",
                                 file.string(), trimmed(names)));
  }
  if (coordinates.empty())
    throw InputError(fmt::format("{}: there is no point under the header. Add a row for each point.", file.string()));
  return Eigen::Map<const Table>(coordinates.data(), dimension + 1, std::ssize(coordinates) / (dimension + 1))
      .transpose();
}

std::string probe_table_text(const Points& points, const std::vector<std::pair<std::string, Array>>& columns) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (unsigned column = 0; column < points.cols(); ++column)
    text += column_name(column, points.cols() - 1) + ",";
  for (const auto& column : columns)
    text += column.first + ",";
  text.back() = '\n';
  for (Index row = 0; row < points.rows(); ++row) {
    for (const double coordinate : points.row(row))
      fmt::format_to(out, "{},", coordinate);
    for (const auto& column : columns)
      fmt::format_to(out, "{},", column.second[row]);
    text.back() = '\n';
  }
  return text;
}

} // namespace wavecert
