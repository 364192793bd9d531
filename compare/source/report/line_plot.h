#pragma once

#include "report/gnuplot.h"

#include <cstdint>
#include <optional>

namespace wavecert::compare::report {

enum class Scale : std::uint8_t {
  linear,
  logarithmic,
  exponent, ///< the data are log10 of the quantity, which may overflow a double
};

struct Axis {
  std::string label;
  Scale scale = Scale::linear;
  std::vector<std::pair<double, std::string>> ticks = {}; ///< empty: chosen from the data
  std::optional<double> floor = {};                       ///< smaller data do not widen the range
};

struct Sample {
  double x = 0, y = 0;
  std::optional<std::pair<double, double>> spread = {}; ///< the least and the greatest y
};

enum class Stroke : std::uint8_t { solid, marked };

struct Line {
  std::string label;
  unsigned colour = 0; ///< a place in the palette; 0 is black
  Stroke stroke = Stroke::solid;
  std::vector<Sample> samples = {};
};

struct Panel {
  std::string title;
  Axis x, y;
  std::vector<Line> lines = {};
};

/// Panels side by side. Samples that their axes cannot show are left out, and so are empty lines and panels.
Figure line_figure(const std::string& name, const std::string& caption, std::vector<Panel> panels);

/// As "#rrggbb". The colours can be told apart with a colour vision deficiency.
const char* palette_colour(unsigned index);

} // namespace wavecert::compare::report
