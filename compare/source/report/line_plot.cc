#include "report/line_plot.h"

#include "report/encoding.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace wavecert::compare::report {
namespace {

// In pixels.
constexpr double plot_height = 240, space_above = 34, space_below = 62, space_left = 80, space_right = 22;
constexpr double key_line_height = 19, key_sample_width = 54, letter_width = 6.1;

bool can_show(const Axis& axis, double value) {
  return std::isfinite(value) && (axis.scale != Scale::logarithmic || value > 0);
}

void drop_invisible(std::vector<Panel>& panels) {
  for (Panel& panel : panels) {
    for (Line& line : panel.lines)
      std::erase_if(line.samples,
                    [&](const Sample& each) { return !can_show(panel.x, each.x) || !can_show(panel.y, each.y); });
    std::erase_if(panel.lines, [](const Line& line) { return line.samples.empty(); });
  }
  std::erase_if(panels, [](const Panel& panel) { return panel.lines.empty(); });
}

/// The ends of an axis, as log10 if it is logarithmic, and gnuplot's words for its ticks.
struct Ruler {
  double least = 0, most = 0;
  std::string ticks;
};

Ruler named_ticks(const Axis& axis, double least, double most) {
  std::vector<std::string> ticks;
  for (const auto& [value, label] : axis.ticks) // a tick's label is a format
    ticks.push_back(fmt::format("{} {:e}", quoted_text(boost::replace_all_copy(label, "%", "%%")), value));
  const double margin = most > least ? 0.06 * (most - least) : 1;
  return {least - margin, most + margin, fmt::format("({}) noenhanced", fmt::join(ticks, ", "))};
}

/// Whole powers of ten, at most about eight of them.
Ruler powers_of_ten(double least, double most, bool logarithmic) {
  const double span = std::max({most - least, 1.0, 1e-3 * std::abs(most)});
  const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(span / 8))));
  const double step = unit * std::ceil(span / 8 / unit), first = std::floor(least / step);
  const int steps = std::max(1, static_cast<int>(std::ceil(most / step) - first));
  std::vector<std::string> ticks;
  for (int index = 0; index <= steps; ++index) {
    const double exponent = step * (first + index);
    ticks.push_back(fmt::format("'10^{{{:g}}}' {:e}", exponent,
                                logarithmic ? std::pow(10.0, std::clamp(exponent, -307.0, 307.0)) : exponent));
  }
  // A little room, so that rounding does not cut off the outer ticks.
  return {step * (first - 1e-3), step * (first + steps + 1e-3), fmt::format("({}) enhanced", fmt::join(ticks, ", "))};
}

std::string set_axis(char letter, const Axis& axis, std::vector<double> values) {
  const std::string start = fmt::format("unset logscale {0}; set {0}label {1} textcolor '#4b5563' offset {2}\n", letter,
                                        plain_text(axis.label), letter == 'x' ? "0,0.7" : "1,0");
  if (axis.scale == Scale::linear && axis.ticks.empty())
    return start + fmt::format("set autoscale {0}; set {0}tics autofreq format '%g' noenhanced\n", letter);

  for (const auto& tick : axis.ticks)
    values.push_back(tick.first);
  std::erase_if(values, [&](double value) { return !can_show(axis, value); });
  auto [least, most] = std::ranges::minmax(values);
  if (axis.floor && *axis.floor < most)
    least = std::max(least, *axis.floor);
  const bool logarithmic = axis.scale == Scale::logarithmic;
  if (logarithmic) {
    least = std::log10(least);
    most = std::log10(most);
  }
  const Ruler ruler = axis.ticks.empty() ? powers_of_ten(least, most, logarithmic) : named_ticks(axis, least, most);
  const auto end = [&](double value) { return logarithmic ? std::pow(10.0, std::clamp(value, -307.0, 307.0)) : value; };
  return start + fmt::format("set {0}range [{1:e}:{2:e}]{3}\nset {0}tics {4}\n", letter, end(ruler.least),
                             end(ruler.most), logarithmic ? fmt::format("; set logscale {}", letter) : "", ruler.ticks);
}

std::string set_axes(const Panel& panel) {
  std::vector<double> across, up;
  for (const Line& line : panel.lines)
    for (const Sample& sample : line.samples) {
      across.push_back(sample.x);
      up.push_back(sample.y);
      if (sample.spread)
        up.insert(up.end(), {sample.spread->first, sample.spread->second});
    }
  return set_axis('x', panel.x, across) + set_axis('y', panel.y, up);
}

/// Where each line's entry of the key starts, when they flow like words.
std::vector<Pixel> key_places(const Panel& panel, double width) {
  std::vector<Pixel> places;
  Pixel next;
  for (const Line& line : panel.lines) {
    const auto letters = std::ranges::count_if(line.label, [](char byte) { return (byte & 0xC0) != 0x80; }); // UTF-8
    const double entry = key_sample_width + letter_width * static_cast<double>(letters);
    if (next.x > 0 && next.x + entry > width)
      next = {0, next.y + key_line_height};
    places.push_back(next);
    next.x += entry;
  }
  return places;
}

std::string line_style(const Line& line) {
  constexpr std::array filled_marks{7, 5, 9, 13, 11};
  const bool marked = line.stroke == Stroke::marked || line.samples.size() == 1;
  return fmt::format("{} linewidth 2 linecolor '{}'",
                     marked ? fmt::format("linespoints pointtype {} pointsize 0.7", filled_marks[line.colour % 5])
                            : "lines",
                     palette_colour(line.colour));
}

void add_panel(Figure& figure, const Panel& panel, const std::string& file, Pixel corner, double width) {
  std::string& table = figure.data[file];
  table = csv_line({one_line(panel.x.label),
                    (panel.y.scale == Scale::exponent ? "log10 of " : "") + one_line(panel.y.label), "least", "most",
                    "line"});
  const std::vector<Pixel> places = key_places(panel, width - space_right);
  std::vector<std::string> plots;
  std::size_t row = 0;
  for (std::size_t index = 0; index < panel.lines.size(); ++index) {
    const Line& line = panel.lines[index];
    for (const Sample& sample : line.samples) {
      const auto [least, most] = sample.spread.value_or(std::pair(sample.y, sample.y));
      table += fmt::format("{:.8g},{:.8g},{:.8g},{:.8g},{}", sample.x, sample.y, least, most,
                           csv_line({one_line(line.label)}));
    }
    const std::string rows = fmt::format("'{}' skip 1 every ::{}::{}", file, row, row + line.samples.size() - 1);
    row += line.samples.size();
    if (std::ranges::any_of(line.samples, [](const Sample& each) { return each.spread.has_value(); }))
      plots.push_back(fmt::format("{} using 1:2:3:4 with yerrorbars pointtype -1 linecolor '{}' notitle", rows,
                                  palette_colour(line.colour)));
    const Pixel key = {corner.x + 12 + key_sample_width + places[index].x,
                       corner.y + space_above + plot_height + space_below + places[index].y};
    plots.push_back(fmt::format("{} using 1:2 with {} {}", rows, line_style(line), key_entry(figure, line.label, key)));
  }
  figure.commands +=
      set_frame(figure, {corner.x + space_left, corner.y + space_above}, width - space_left - space_right, plot_height);
  figure.commands += fmt::format("set label 1 {} at graph 0, graph 1.07 font 'Helvetica Bold,13'\n"
                                 "{}plot {}\n",
                                 plain_text(panel.title), set_axes(panel), fmt::join(plots, ", \\\n     "));
}

} // namespace

Figure line_figure(const std::string& name, const std::string& caption, std::vector<Panel> panels) {
  drop_invisible(panels);
  Figure figure{name, caption, figure_width, 0, {}, {}};
  if (panels.empty())
    return figure;
  const std::size_t columns = panels.size() == 1 ? 1 : panels.size() % 3 == 0 ? 3 : 2;
  const double width = figure_width / static_cast<double>(columns);

  std::vector<Pixel> corners;
  for (std::size_t index = 0; index < panels.size(); ++index) {
    const std::size_t column = index % columns;
    corners.push_back({width * static_cast<double>(column), column == 0 ? figure.height : corners.back().y});
    const double key_height = key_places(panels[index], width - space_right).back().y + key_line_height;
    figure.height = std::max(figure.height, corners.back().y + space_above + plot_height + space_below + key_height);
  }

  figure.commands = "set border 3\nset grid xtics ytics linetype 1 linecolor '#e8ebef'\n"
                    "set errorbars 0.6\n";
  for (std::size_t index = 0; index < panels.size(); ++index)
    add_panel(figure, panels[index], fmt::format("{}_{}.csv", name, index + 1), corners[index], width);
  return figure;
}

const char* palette_colour(unsigned index) {
  // Okabe and Ito's palette, with a grey in place of its yellow, which is too faint on white.
  constexpr std::array colours{"#1f2430", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a93a0"};
  return colours[index % colours.size()];
}

} // namespace wavecert::compare::report
