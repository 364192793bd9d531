#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace wavecert::compare::report {

/// A figure that is ready to be drawn.
struct Figure {
  std::string name; ///< of its files, without the extension
  std::string caption;
  double width = 0, height = 0;            ///< in pixels
  std::string commands;                    ///< for gnuplot, in multiplot mode; empty if there is nothing to draw
  std::map<std::string, std::string> data; ///< the CSV files that the commands read, by name
};

/// The width of the report's column, in pixels.
constexpr double figure_width = 960;

/// Any text as a gnuplot string in which nothing is expanded. The command must also say `noenhanced`.
std::string quoted_text(const std::string& text);

/// The same, followed by `noenhanced`.
std::string plain_text(const std::string& text);

/// A place in a figure, in pixels from its top left corner.
struct Pixel {
  double x = 0, y = 0;
};

/// `pixel` in gnuplot's coordinates.
std::string screen_position(const Figure& figure, Pixel pixel);

/// The words that give a plotted curve an entry of the key, whose text starts at `pixel`.
std::string key_entry(const Figure& figure, const std::string& text, Pixel pixel);

/// The command that puts the next plot into a rectangle.
std::string set_frame(const Figure& figure, Pixel corner, double width, double height);

struct Drawings {
  std::map<std::string, std::string> svg; ///< by the figure's name
  std::string failure;                    ///< why some are missing
};

/// Writes NAME.svg, NAME.gp and the data of each figure into `folder`, with one run of gnuplot.
Drawings draw(const std::vector<Figure>& figures, const std::filesystem::path& folder);

} // namespace wavecert::compare::report
