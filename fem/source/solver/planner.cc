#include "solver/planner.h"

#include "space/geometry.h"
#include "space/grid.h"

#include <wavecert/params/memory.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

#include <bit>

namespace wavecert::fem {
namespace {

/// A cell of degree p resolves about as much as p − 3 evenly spread points do.
constexpr unsigned idle_degrees = 3;

double default_work_limit(const Problem& problem) {
  return std::array{2e8, 1e9, 2e9}.at(problem.dimension() - 1) / (problem.box() ? 1 : 4);
}

/// Of all ranks together, as if each had its machine to itself.
double memory_size() {
  double bytes = memory_limit();
  ranks().sum({&bytes, 1});
  return bytes;
}

/// The extent of a typical coarse cell along each axis.
Array coarse_cell_sides(const Problem& problem) {
  if (problem.box())
    return problem.domain->sides();
  const double volume = problem.domain->volume() / coarse_cell_count(*problem.domain);
  return Array::Constant(problem.dimension(), (problem.ball() ? 1.5 : 1) * std::pow(volume, 1.0 / problem.dimension()));
}

double mean_speed(const Problem& problem) {
  const SpaceRule rule = problem.domain->interior_rule(Quadrature::gauss, std::vector<Index>(problem.dimension(), 8));
  const double speed = values_at(problem.wave_speed, rule.coordinates).abs().mean();
  return std::isfinite(speed) ? speed : 1;
}

Index whole(double count) {
  return static_cast<Index>(std::ceil(std::min(count, 1e9) - 1e-9));
}

} // namespace

Planner::Planner(const Problem& problem, const ReferenceOptions& options, const Regularity& regularity)
    : problem_(problem), options_(options), regularity_(regularity),
      work_limit_(options.work_limit.value_or(default_work_limit(problem))), memory_(memory_size()) {
  const unsigned dimension = problem.dimension();
  if (options.cells.size() > 1 && (options.cells.size() != dimension || !problem.box()))
    throw InputError(fmt::format("Reference/Cells has {} numbers. Give one{}.", options.cells.size(),
                                 problem.box() ? ", or one for each axis" : " for a ball or a mesh"));
  const Array scales = data_length_scales(problem), sides = coarse_cell_sides(problem);
  features_.resize(dimension + 1);
  features_.head(dimension) =
      problem.box() ? Array(sides / scales.head(dimension)) : Array(sides / scales.head(dimension).minCoeff());
  features_[dimension] = problem.end_time / scales[dimension];

  const double digits = -std::log10(options.tolerance);
  demand_.points = 3 * features_.head(dimension) + 0.75 * digits * features_.head(dimension).min(1).sqrt();
  // A wave crosses about one point a step. Along an axis without features, there may be no waves to follow.
  const Array spacing = sides / demand_.points;
  const double longest = problem.domain->sides().maxCoeff();
  const double crossings = problem.end_time * mean_speed(problem) / std::max(spacing.minCoeff(), longest / 1e4);
  demand_.steps = demand_.pieces = std::max({8.0, 4 * features_[dimension], 1.5 * crossings});
  plan_ = plan_for(demand_);

  const std::string size =
      fmt::format("The reference needs {:.2g} unknowns and {} time steps", unknowns(plan_), plan_.steps);
  if (bytes(plan_) > memory_ || unknowns(plan_) > 1e9 * std::min(ranks().count, 4U))
    throw InputError(fmt::format("{}, which take {:.3g} GB; there are {:.3g} GB. Lower Reference/Cells, Degree or Time "
                                 "steps, or run on more machines.",
                                 size, bytes(plan_) / 1e9, memory_ / 1e9));
  if ((options.cells.empty() || !options.time_steps) && work(plan_) > 10 * work_limit_)
    throw InputError(
        fmt::format("{}, given the narrowest feature of the data and the end time. That would take long: set "
                    "Reference/Work limit = {:.0e} to allow it, or shorten Problem/End time.",
                    size, 10 * work(plan_)));
}

Plan Planner::plan_for(const Demand& demand) const {
  const bool is_smooth = regularity_.cause.empty();
  // High degrees pay only where the solution is smooth, and cost more on cells that are not rectangles.
  const unsigned highest = options_.degree.value_or(!regularity_.is_classical     ? 8
                                                    : is_smooth && problem_.box() ? 16
                                                                                  : 12);
  const double points_per_cell = std::max(highest / 2.0, highest - static_cast<double>(idle_degrees));
  Plan plan;
  double most_points = 0;
  for (unsigned axis = 0; axis < problem_.dimension(); ++axis) {
    const unsigned parts = options_.cells.empty() ? whole(demand.points[axis] / points_per_cell)
                                                  : options_.cells[axis % options_.cells.size()];
    plan.parts.push_back(problem_.box() ? parts : std::bit_ceil(parts));
    most_points = std::max(most_points, demand.points[axis] / plan.parts.back());
  }
  plan.degree = options_.degree.value_or(std::min<Index>(whole(most_points) + idle_degrees, max_degree));

  // Each level amplifies the waves that the steps do not resolve, and rough data are full of them.
  const unsigned levels = whole(std::clamp(2 - std::log10(options_.tolerance) / 2, 3.0, 7.0));
  plan.levels = options_.extrapolation_levels.value_or(!regularity_.is_classical ? 2 : is_smooth ? levels : 3);
  if (options_.time_steps) {
    plan.steps = *options_.time_steps;
    plan.pieces =
        std::min(plan.steps, std::max(whole(demand.pieces), std::min<Index>(1024, whole(4e6 / unknowns(plan)))));
  } else {
    const Index steps_per_piece = std::max<Index>(1, std::min(demand.steps, 1e9) / demand.pieces);
    plan.pieces = whole(std::max(demand.pieces, demand.steps / steps_per_piece));
    plan.steps = plan.pieces * steps_per_piece;
  }
  plan.stencil = std::min<Index>(regularity_.is_classical ? 6 : 4, plan.pieces + 1);
  return plan;
}

double Planner::unknowns(const Plan& plan) const {
  double count = coarse_cell_count(*problem_.domain);
  for (const double parts : plan.parts)
    count *= parts * plan.degree + (problem_.box() ? 1 : 0);
  return count;
}

double Planner::work(const Plan& plan) const {
  return unknowns(plan) * plan.steps * plan.runs() * (plan.runs() + 3) / 2;
}

// The stored values, the vectors of each run, and the tables of the cells.
double Planner::bytes(const Plan& plan) const {
  const double overlap = std::pow(1 + 1.0 / plan.degree, problem_.dimension());
  return sizeof(double) * unknowns(plan) * (2.0 * plan.pieces + 25 * (plan.runs() + 1) + 40 + 16 * overlap);
}

bool Planner::sees_data(const Plan& plan) const {
  for (unsigned axis = 0; axis < plan.parts.size(); ++axis)
    if (static_cast<double>(plan.parts[axis]) * plan.degree < features_[axis] - 1e-9)
      return false;
  return static_cast<double>(plan.steps) * plan.runs() >= features_[plan.parts.size()] - 1e-9;
}

Planner::Growth Planner::growth_for(const Estimates& estimates) const {
  const double allowed = options_.tolerance * estimates.norm / 3, aim = allowed / 2;
  Growth growth{1, 1, 1};
  if (estimates.space > allowed) {
    // The error is taken to fall exponentially with the points, at the rate last seen.
    const double points = demand_.points.maxCoeff();
    const double rate = last_ && points > last_->points
                            ? std::log(last_->estimates.space / estimates.space) / (points - last_->points)
                            : std::log(estimates.norm / estimates.space) / points;
    const double needed = rate > 0 ? 1 + std::log(estimates.space / aim) / (rate * points) : 2;
    // One disappointing attempt must not cause a leap when little is missing.
    const double at_order_four = std::pow(estimates.space / aim, 0.25);
    growth.points = std::clamp(std::min(needed, at_order_four), 1.2, problem_.dimension() < 3 ? 2.2 : 1.8);
  }
  const auto in_time = [&](double estimate, double order) {
    const double needed = estimate > allowed ? std::clamp(std::pow(estimate / aim, 1 / order), 1.25, 4.0) : 1;
    // A coarse mesh excites waves too fast for the steps. What they add goes when the mesh is refined.
    return estimate < estimates.space && growth.points > 1 ? std::min(needed, growth.points) : needed;
  };
  growth.steps = in_time(estimates.extrapolation, std::min(2.0 * plan_.runs() - 2, 7.0));
  growth.pieces = in_time(estimates.reconstruction, std::min(2.0 * plan_.stencil - 3, 7.0));
  return growth;
}

bool Planner::try_growth(const Growth& growth, double most_work) {
  Demand demand{demand_.points * growth.points, plan_.steps * growth.steps, demand_.pieces * growth.pieces};
  if (growth.pieces > 1)
    demand.pieces = plan_.pieces * growth.pieces;
  // Rounding to whole cells must not swallow the refinement, nor leave the companion, which sets the estimate, as it
  // is.
  const auto companion_size = [&](Plan plan) {
    plan.degree = std::min(plan.degree, plan.companion_degree());
    return unknowns(plan);
  };
  for (unsigned tries = 0; growth.points > 1 && tries < 30 && companion_size(plan_for(demand)) <= companion_size(plan_);
       ++tries)
    demand.points *= 1.1;
  const Plan plan = plan_for(demand);
  if (plan == plan_ || work(plan) > most_work || bytes(plan) > memory_ / 2)
    return false;
  demand_ = demand;
  plan_ = plan;
  return true;
}

// Where the error falls only like a low power of the work, the default limit would buy little for a long wait.
double Planner::worthwhile_work(const Estimates& estimates) {
  if (last_) {
    const double rate = std::log(last_->estimates.total() / estimates.total()) / std::log(work(plan_) / last_->work);
    slow_refinements_ = rate < 1.3 && estimates.total() < 0.01 * estimates.norm ? slow_refinements_ + 1 : 0;
  }
  if (options_.work_limit || !last_ || (regularity_.cause.empty() && slow_refinements_ < 2))
    return work_limit_;
  return work_limit_ / (regularity_.is_classical ? 10 : 40);
}

bool Planner::refine(const Estimates& estimates) {
  if (last_ && estimates.total() < 1e-11 * estimates.norm && estimates.total() > last_->estimates.total() / 2) {
    obstacle_ = "rounding errors allow no more";
    return false;
  }
  Growth growth = growth_for(estimates);
  // What the options fix stays, and it is no use to make the other errors much smaller than its own.
  const bool space_is_fixed = !options_.cells.empty() && (options_.degree || plan_.degree == max_degree);
  const double fixed_error = (space_is_fixed ? estimates.space : 0) +
                             (options_.time_steps ? estimates.extrapolation : 0) +
                             (options_.time_steps && plan_.pieces == plan_.steps ? estimates.reconstruction : 0);
  if (space_is_fixed || estimates.space < fixed_error / 10)
    growth.points = 1;
  if (estimates.extrapolation < fixed_error / 10)
    growth.steps = 1;
  if (estimates.reconstruction < fixed_error / 10)
    growth.pieces = 1;

  const double most_work = worthwhile_work(estimates);
  last_ = {demand_.points.maxCoeff(), work(plan_), estimates};
  for (const double power : {1.0, 0.5})
    if (try_growth({std::pow(growth.points, power), std::pow(growth.steps, power), std::pow(growth.pieces, power)},
                   most_work))
      return true;
  if (fixed_error > estimates.total() / 2)
    obstacle_ = "Reference/Degree, Cells or Time steps fix a resolution that is too coarse";
  else
    obstacle_ = fmt::format("{} (set Reference/Work limit above {:.0e} to go on)",
                            most_work < work_limit_ ? "the error falls only slowly with the resolution"
                                                    : "a finer resolution exceeds the limit of work or the memory",
                            most_work);
  return false;
}

bool Planner::shorten_steps() {
  return !options_.time_steps && try_growth({1.2, 4, 1}, work_limit_);
}

} // namespace wavecert::fem
