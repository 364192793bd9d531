#include "analysis/pieces.h"

#include "formula/range_search.h"

#include <set>
#include <utility>

namespace wavecert {
namespace {

/// Relative to the side. Borders that are closer than this are one border, up to rounding.
constexpr double thinnest_piece = 1e-10;

class PieceSearch {
public:
  PieceSearch(const std::vector<Formula>& switches, const Region& region) : region_(region) {
    for (const Formula& each : switches)
      switches_.emplace_back(std::vector{each});
    for (unsigned axis = 0; axis < variable_count; ++axis)
      if (region.sides[axis].width() > 0 &&
          std::ranges::any_of(switches, [&](const Formula& each) { return each.depends_on(Variable(axis)); }))
        axes_.push_back(axis);
    narrowest.fill(std::numeric_limits<double>::infinity());
  }

  /// Measures the piece that holds the point, and those that lines from it lead to.
  void explore(const Region& point) {
    constexpr std::size_t most_pieces = 200;
    for (std::vector<Region> waiting{point}; !waiting.empty() && measured_.size() < most_pieces;) {
      const Region next = waiting.back();
      waiting.pop_back();
      if (!axes_.empty() && measured_.insert(signs_at(next)).second)
        measure_piece(next, waiting);
    }
  }

  std::array<double, variable_count> narrowest{};

private:
  using Signs = std::vector<bool>;

  Signs signs_at(const Region& point) const {
    Signs signs;
    for (const Program& each : switches_)
      signs.push_back(evaluate_on(each, point)[0].lower > 0);
    return signs;
  }

  /// The places on a line where some switch may vanish, found by bisection, with both ends.
  std::vector<double> cuts(Region line, unsigned axis) const {
    constexpr std::size_t most_segments = 256; // a switch may vanish on a whole stretch
    const Interval side = region_.sides[axis];
    std::vector<double> places{side.lower, side.upper};
    for (const Program& each : switches_) {
      std::vector<Interval> open{side};
      for (double width = 1; width > thinnest_piece / 16 && open.size() <= most_segments; width /= 2)
        for (const Interval segment : std::exchange(open, {}))
          for (const Interval half :
               {Interval(segment.lower, segment.middle()), Interval(segment.middle(), segment.upper)}) {
            line.sides[axis] = half;
            if (evaluate_on(each, line)[0].contains(0))
              open.push_back(half);
          }
      for (const Interval segment : open)
        places.push_back(segment.middle());
    }
    std::ranges::sort(places);
    return places;
  }

  /// The stretches of a line on which no switch changes its sign.
  std::vector<Interval> stretches(Region line, unsigned axis) const {
    const std::vector<double> places = cuts(line, axis);
    std::vector<Interval> found;
    Signs last;
    for (std::size_t k = 1; k < places.size(); ++k) {
      const Interval part(places[k - 1], places[k]);
      if (part.width() <= thinnest_piece * region_.sides[axis].width())
        continue;
      line.sides[axis] = part.middle();
      if (const Signs signs = signs_at(line); std::exchange(last, signs) != signs)
        found.push_back(part);
      found.back().upper = part.upper;
    }
    return found;
  }

  // A line may only graze a piece, so the point moves to the middle of its stretch on one axis after the other.
  void measure_piece(Region point, std::vector<Region>& neighbours) {
    std::array<double, variable_count> extents{};
    for (std::size_t turn = 0; turn < 3 * axes_.size() - 2; ++turn) {
      const unsigned axis = axes_[turn % axes_.size()];
      const double place = point.sides[axis].lower;
      for (const Interval stretch : stretches(point, axis)) {
        Region middle = point;
        middle.sides[axis] = stretch.middle();
        if (axes_.size() == 1) // each stretch is a whole piece
          narrowest[axis] = std::min(narrowest[axis], stretch.width());
        else if (!stretch.contains(place))
          neighbours.push_back(middle);
        else {
          extents[axis] = std::max(extents[axis], stretch.width());
          point = middle;
        }
      }
    }
    for (const unsigned axis : axes_)
      if (extents[axis] > 0)
        narrowest[axis] = std::min(narrowest[axis], extents[axis]);
  }

  Region region_;
  std::vector<Program> switches_;
  std::vector<unsigned> axes_;
  std::set<Signs> measured_;
};

} // namespace

std::array<double, variable_count> narrowest_pieces(const Formula& formula, const Region& region) {
  const std::vector<Formula> switches = formula.kink_arguments();
  PieceSearch search(switches, region);
  // A small piece, such as a disc, lies where its switch is extreme.
  for (const Formula& each : switches)
    for (const Region& point : search_range(each, region, thinnest_piece).places)
      search.explore(point);
  return search.narrowest;
}

} // namespace wavecert
