#include "report/map_plot.h"

#include "report/encoding.h"
#include "report/line_plot.h"

#include <fmt/format.h>

namespace wavecert::compare::report {
namespace {

// In pixels.
constexpr double map_left = 84, map_right = 96, map_top = 30, map_bottom = 50, bar_width = 12, largest_map = 260;

constexpr const char* value_palette =
    "set palette defined (0 '#12356b', 1 '#3d86c0', 2 '#a9cfe5', 3 '#f1eee9', 4 '#f6b594', 5 '#d2543f', 6 '#6e0a22')\n";
constexpr const char* difference_palette =
    "set palette defined (0 '#35155d', 1 '#7d6fb0', 2 '#c4c0df', 3 '#f1eee9', 4 '#fbc980', 5 '#d97d12', 6 '#7a3a08')\n";

double largest_value(const MapRow& row) {
  double largest = 0;
  for (const Map& map : row.maps)
    largest = std::max(largest, map.values.isFinite().select(map.values.abs(), 0).maxCoeff());
  return largest;
}

/// The first row and the first column hold the coordinates: gnuplot's "nonuniform matrix".
std::string matrix_csv(const Map& map) {
  const Array across = map.across.centres(map.values.rows()), up = map.up.centres(map.values.cols());
  std::string table = fmt::format("{},{:.12g}\n", across.size(), fmt::join(across, ","));
  for (Index row = 0; row < up.size(); ++row) {
    const Array values = map.values.col(row).isFinite().select(map.values.col(row), NAN);
    table += fmt::format("{:.12g},{:.5g}\n", up[row], fmt::join(values, ","));
  }
  return table;
}

std::string points_csv(const std::vector<std::string>& header, const Table& points) {
  std::string table = csv_line(header);
  for (Index row = 0; row < points.rows(); ++row)
    table += fmt::format("{:.8g}\n", fmt::join(Array(points.row(row).transpose()), ","));
  return table;
}

std::string set_map_axis(char letter, const MapAxis& axis, bool labelled) {
  const auto tick = [&](double place) {
    return fmt::format("'{}' {}", labelled ? fmt::format("{:.4g}", place) : "", place);
  };
  return fmt::format("set {0}range [{1}:{2}]; set {0}tics ({3}, {4}, {5}); set {0}label {6} textcolor '#4b5563' "
                     "offset {7}\n",
                     letter, axis.lower, axis.upper, tick(axis.lower), tick((axis.lower + axis.upper) / 2),
                     tick(axis.upper), plain_text(labelled ? axis.label : ""), letter == 'x' ? "0,0.9" : "1.5,0");
}

std::string plot_map(Figure& figure, const Map& map, const std::string& stem) {
  figure.data[stem + ".csv"] = matrix_csv(map);
  std::string command = fmt::format("plot '{}.csv' nonuniform matrix with image", stem);
  if (map.marks.size() > 0) {
    figure.data[stem + "_points.csv"] = points_csv({map.across.label, map.up.label}, map.marks);
    command += fmt::format(", '{}_points.csv' skip 1 with points pointtype 7 pointsize {:.2f} linecolor '#101318'",
                           stem, std::min(0.5, 5 / std::sqrt(static_cast<double>(map.marks.rows()))));
  }
  return command + '\n';
}

/// gnuplot's own colour box is made of many rectangles, so this one is an image too.
std::string plot_colour_bar(double limit) {
  return fmt::format(
      "unset label; unset xlabel; unset ylabel; set xtics ('' 2); set ytics ('' {3:e})\n"
      "set y2tics ('-{4}' {1:e}, '0' 0, '{4}' {0:e}) out scale 0.4 textcolor '#4b5563' font ',12'\n"
      "set xrange [0:1]; set yrange [{1:e}:{0:e}]; set y2range [{1:e}:{0:e}]\n"
      "set urange [0.25:0.75]; set vrange [{2:e}:-({2:e})]; set samples 2; set isosamples 2,64\n"
      "set datafile separator whitespace\nplot '++' using 1:2:2 with image\nset datafile separator comma; unset "
      "y2tics\n",
      limit, -limit, -limit * 63 / 64, 2 * limit,
      limit < 0.01 ? fmt::format("{:.1e}", limit) : fmt::format("{:.3g}", limit));
}

} // namespace

Array MapAxis::centres(Index count) const {
  const double half = (upper - lower) / static_cast<double>(2 * count);
  return Array::LinSpaced(count, lower + half, upper - half);
}

Figure map_figure(const std::string& name, const std::string& caption, const std::vector<MapRow>& rows) {
  const std::vector<Map>& first = rows.front().maps;
  const auto columns = static_cast<double>(first.size());
  const bool same_axes = first.front().up.label == first.back().up.label;
  const double gap = same_axes ? 30 : 68, row_gap = 16;
  double width = (figure_width - map_left - map_right - gap * (columns - 1)) / columns;
  double height = 170;
  if (first.front().across.label != "t") {
    // True to shape, within reason.
    const Map& map = first.front();
    const double shape = std::clamp((map.up.upper - map.up.lower) / (map.across.upper - map.across.lower), 0.25, 2.0);
    width = std::min(width, largest_map / shape);
    height = width * shape;
  }
  const auto row_count = static_cast<double>(rows.size());
  Figure figure{name, caption, figure_width, map_top + row_count * (height + row_gap) - row_gap + map_bottom, {}, {}};
  figure.commands = "unset key; unset colorbox\n";

  double shared_limit = 0;
  for (const MapRow& row : rows)
    if (!row.is_difference)
      shared_limit = std::max(shared_limit, largest_value(row));

  Pixel corner{0, map_top};
  for (std::size_t index = 0; index < rows.size(); ++index, corner.y += height + row_gap) {
    const MapRow& row = rows[index];
    const double largest = row.is_difference ? largest_value(row) : shared_limit;
    const double limit = largest > 0 ? std::clamp(largest, 1e-300, 1e300) : 1;
    figure.commands += fmt::format("\n{0}set cbrange [{1:e}:{2:e}]\nset label 2 {3} at {4} center rotate by 90 "
                                   "font 'Helvetica Bold,13'\n",
                                   row.is_difference ? difference_palette : value_palette, -limit, limit,
                                   plain_text(row.label), screen_position(figure, {12, corner.y + height / 2}));
    corner.x = map_left;
    for (std::size_t column = 0; column < row.maps.size(); ++column, corner.x += width + gap) {
      const Map& map = row.maps[column];
      figure.commands += set_frame(figure, corner, width, height);
      if (index == 0)
        figure.commands += fmt::format("set label 1 {} at {} center\n", plain_text(map.title),
                                       screen_position(figure, {corner.x + width / 2, corner.y - 15}));
      figure.commands += set_map_axis('x', map.across, index + 1 == rows.size()) +
                         set_map_axis('y', map.up, column == 0 || !same_axes);
      figure.commands += plot_map(figure, map, fmt::format("{}_{}_{}", name, index + 1, column + 1)) + "unset label\n";
    }
    figure.commands += set_frame(figure, {corner.x - gap + 16, corner.y}, bar_width, height) + plot_colour_bar(limit);
  }
  return figure;
}

Figure point_cloud_figure(const std::string& name, const std::string& caption, const std::vector<PointCloud>& clouds) {
  Figure figure{name, caption, figure_width, 400, {}, {}};
  const double width = figure_width / static_cast<double>(clouds.size());
  for (std::size_t index = 0; index < clouds.size(); ++index) {
    const double left = width * static_cast<double>(index);
    std::vector<std::string> plots;
    for (const auto& [label, points] : clouds[index].sets) {
      const auto number = static_cast<unsigned>(plots.size() + 1);
      const std::string file = fmt::format("{}_{}_{}.csv", name, index + 1, number);
      figure.data[file] = points_csv({"x", "y", "t"}, points);
      plots.push_back(fmt::format("'{}' skip 1 with points pointtype 7 pointsize {} linecolor '{}' {}", file,
                                  points.rows() < 100 ? 0.45 : 0.25, palette_colour(number),
                                  key_entry(figure, label, {left + width / 2 + 110 * (number - 2.0), 384})));
    }

    figure.commands += set_frame(figure, {left + width / 2 - 105, 90}, 230, 195);
    figure.commands += fmt::format(
        "set view 68,32; set xyplane 0; set autoscale noextend; set xlabel 'x'; set ylabel 'y'; set zlabel 't'\n"
        "set label 1 {} at {} center\n"
        "splot {}\n",
        plain_text(clouds[index].title), screen_position(figure, {left + width / 2, 15}),
        fmt::join(plots, ", \\\n      "));
  }
  return figure;
}

} // namespace wavecert::compare::report
