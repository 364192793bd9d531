#pragma once

#include "report/gnuplot.h"
#include "report/html.h"

#include <variant>

namespace wavecert::compare::report {

/// A headline figure, and what kind of number it is.
struct Tile {
  std::string label, value, note;
};

/// What stands at the top of a page.
struct Banner {
  std::string title;
  std::string verdict, tone; ///< as for a badge
  std::vector<std::string> sentences;
  std::vector<Tile> tiles = {};
};

/// A self-contained report.html.
class Page {
public:
  explicit Page(Banner banner) : banner_(std::move(banner)) {}

  /// Starts a section. One that stays empty is left out.
  void section(const std::string& heading);
  void add(const Html& content);
  void add(Figure figure);

  /// A section with the text of the parameter file and the versions.
  void add_provenance(const std::string& parameters);

  /// Draws the figures into figures/, and writes the page.
  void write(const std::filesystem::path& folder);

private:
  struct Part {
    std::string heading;
    std::vector<std::variant<Html, std::size_t>> blocks = {}; ///< a number stands for that figure
  };

  Banner banner_;
  std::vector<Part> sections_;
  std::vector<Figure> figures_;
};

} // namespace wavecert::compare::report
