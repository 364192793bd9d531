#include "formula/range_search.h"

#include "formula/nodes.h"

#include <queue>

namespace wavecert {
namespace {

bool is_partial(Operation operation) {
  using enum Operation;
  return operation == divide || operation == power || operation == sqrt || operation == log || operation == tan ||
         operation == asin || operation == acos;
}

// A point inside, also of an unbounded side.
double splitting_point(Interval side) {
  if (std::isfinite(side.width()))
    return side.middle();
  if (side.lower < 0 && side.upper > 0)
    return 0;
  return side.lower >= 0 ? 2 * side.lower + 1 : 2 * side.upper - 1;
}

Region centre_of(Region region) {
  for (Interval& side : region.sides)
    side = side.width() > 0 ? splitting_point(side) : side.lower;
  return region;
}

class MaximumSearch {
public:
  MaximumSearch(const Formula& formula, const Region& region)
      : whole_(region), place_(centre_of(region)), value_({formula}), with_slopes_({}) {
    std::vector<Formula> formulas{formula};
    for (unsigned k = 0; k < variable_count; ++k)
      if (formula.depends_on(static_cast<Variable>(k)) && region.sides[k].width() > 0) {
        axes_.push_back(k);
        formulas.push_back(formula.derivative(static_cast<Variable>(k)));
      }
    with_slopes_ = Program(formulas);
    for (const Formula& part : subformulas(formula))
      may_jump_ |= part.root().operation == Operation::sign;
    add(region);
  }

  double attained() const { return attained_; }
  const Region& place() const { return place_; }
  double bound() const { return pieces_.top().bound; }

  bool bisect() {
    const Piece piece = pieces_.top();
    if (axes_.empty())
      return false;
    pieces_.pop();
    const Interval side = piece.region.sides[piece.axis];
    for (const Interval half :
         {Interval(side.lower, splitting_point(side)), Interval(splitting_point(side), side.upper)}) {
      Region part = piece.region;
      part.sides[piece.axis] = half;
      add(part);
    }
    return true;
  }

private:
  struct Piece {
    double bound;
    Region region;
    unsigned axis; ///< the one to bisect
    bool operator<(const Piece& other) const { return bound < other.bound; }
  };

  void add(Region region) {
    const std::vector<Interval> ranges = evaluate_on(with_slopes_, region);
    Region centre = region;
    Interval variation = 0.0;
    std::pair<double, double> largest{-1, 0};
    unsigned axis = 0;
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      const Interval side = region.sides[axes_[k]], slope = ranges[k + 1];
      // Where the formula is monotone, its maximum is at an end.
      const double end = slope.lower >= 0 ? side.upper : slope.upper <= 0 ? side.lower : std::nan("");
      const double point = !may_jump_ && std::isfinite(end) ? end : splitting_point(side);
      centre.sides[axes_[k]] = point;
      const Interval change = slope * (side - point);
      variation = variation + change;
      const double share = std::isinf(side.width()) ? 1 : side.width() / std::min(whole_.sides[axes_[k]].width(), 1e6);
      if (const std::pair size{may_jump_ ? 0 : change.upper, share}; size > largest) {
        largest = size;
        axis = axes_[k];
      }
    }
    const Interval at_centre = evaluate_on(value_, centre)[0];
    if (at_centre.lower > attained_) {
      attained_ = at_centre.lower;
      place_ = centre_of(centre);
    }
    // The mean value theorem gives a second bound, which converges faster.
    const double bound = may_jump_ ? ranges[0].upper : std::min(ranges[0].upper, (at_centre + variation).upper);
    pieces_.push({bound, region, axis});
  }

  Region whole_, place_;
  Program value_, with_slopes_;
  std::vector<unsigned> axes_;
  bool may_jump_ = false;
  double attained_ = -std::numeric_limits<double>::infinity();
  std::priority_queue<Piece> pieces_;
};

} // namespace

std::vector<Interval> evaluate_on(const Program& program, const Region& region) {
  std::vector<Interval> values(program.instructions().size(), Interval::whole());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Program::Instruction& step = program.instructions()[k];
    values[k] = step.operation == Operation::variable ? region[step.variable] : Interval(step.number);
    operate(step.operation, step.number, &values[step.left], &values[step.right], &values[k], 1);
    // A bounded function further out must not hide that its argument may be undefined.
    if (is_partial(step.operation) && std::isinf(values[k].lower) && std::isinf(values[k].upper)) {
      std::fill(values.begin() + k, values.end(), Interval::whole());
      break;
    }
  }
  std::vector<Interval> results;
  results.reserve(program.results().size());
  for (const unsigned result : program.results())
    results.push_back(values[result]);
  return results;
}

Range search_range(const Formula& formula, const Region& region, double tolerance) {
  constexpr int max_bisections = 1500;
  MaximumSearch up(formula, region), down(-formula, region);
  const auto improve = [&](MaximumSearch& search) {
    const double magnitude = std::max({up.attained(), down.attained(), 0.0});
    return !(search.bound() <= search.attained() + tolerance * magnitude) && search.bisect();
  };
  for (int round = 0; round < max_bisections; ++round)
    if (const bool improved = improve(up); !improve(down) && !improved)
      break;
  return {{-down.bound(), up.bound()}, {-down.attained(), up.attained()}, {down.place(), up.place()}};
}

Interval enclose(const Formula& formula, const Region& region, double tolerance) {
  return search_range(formula, region, tolerance).enclosure;
}

} // namespace wavecert
