#include <wavecert/params/formula.h>
#include <wavecert/params/point_text.h>

#include <fmt/core.h>

namespace wavecert {

std::string point_text(const Array& point, bool with_time) {
  std::string text;
  for (unsigned column = 0; column < point.size() - (with_time ? 0 : 1); ++column)
    text +=
        fmt::format("{}{} = {:.4g}", column == 0 ? "" : ", ", Formula(column_variable(column, point.size() - 1)).text(),
                    std::abs(point[column]) < 1e-11 ? 0 : point[column]);
  return text;
}

} // namespace wavecert
