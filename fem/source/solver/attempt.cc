#include "solver/attempt.h"

#include "equation/wave_system.h"
#include "space/grid.h"

#include <wavecert/params/parallel.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

#include <atomic>
#include <deque>

namespace wavecert::fem {
namespace {

/// Newmark with a multiple of the plan's steps.
struct Run {
  Run(const WaveEquation& equation, const PreconditionerFactory& factory, Index coarse_steps, unsigned step_multiple,
      double accuracy)
      : multiple(step_multiple),
        system(equation, factory, equation.problem.end_time / (coarse_steps * multiple), accuracy),
        newmark(system, equation.problem.end_time, coarse_steps * multiple) {}

  unsigned multiple;
  WaveSystem system;
  Newmark newmark;
  std::exception_ptr error;
};

/// All runs of an attempt, which advance side by side so that none of them has to be stored.
class Ensemble {
public:
  Ensemble(const Problem& problem, const DataEquations& data, const Plan& plan, const ReferenceOptions& options)
      : equation_(problem, data, make_space(problem, plan.parts, plan.degree)),
        companion_(problem, data, make_space(problem, plan.parts, plan.companion_degree())),
        weights_(extrapolation_weights(plan.levels)), last_level_(extrapolation_weights(plan.runs())) {
    last_level_.head(plan.runs() - 1) -= extrapolation_weights(plan.runs() - 1);
    // Extrapolation amplifies what the solves leave, and a certificate of the result sees its derivatives.
    const double accuracy = std::min(1e-4 * options.tolerance, 1e-9);
    const PreconditionerFactory factory = preconditioners(equation_, options.preconditioner);
    for (unsigned multiple = 1; multiple <= plan.runs(); ++multiple)
      runs_.emplace_back(equation_, factory, plan.steps, multiple, accuracy);
    runs_.emplace_back(companion_, preconditioners(companion_, options.preconditioner), plan.steps, plan.runs(),
                       accuracy);
  }

  const WaveEquation& equation() const { return equation_; }

  void advance(Index from_step, Index to_step) {
    const bool is_distributed = equation_.space.partition->is_distributed();
    const bool is_worth_threads = equation_.space.node_count() * (to_step - from_step) >= 200;
    if (is_distributed || !is_worth_threads || !runs_.front().system.is_thread_safe()) {
      for (Run& run : runs_)
        run.newmark.advance_to(to_step * run.multiple);
      return;
    }
    // The longest runs go first, so that the threads finish together.
    std::atomic<Index> remaining = runs_.size();
    for_each_block(std::min<Index>(thread_count(), remaining), 1, [&](Index, Index) {
      for (Index k = --remaining; k >= 0; k = --remaining)
        try {
          runs_[k].newmark.advance_to(to_step * runs_[k].multiple);
        } catch (...) {
          runs_[k].error = std::current_exception();
        }
    });
    for (const Run& run : runs_)
      if (run.error)
        std::rethrow_exception(run.error);
  }

  Motion extrapolated(double time) const {
    Motion motion = combine(weights_);
    equation_.impose_boundary(time, motion.displacement, motion.velocity);
    return motion;
  }

  /// ‖e‖² + ‖e_t‖² now, for the change that the last level makes.
  double extrapolation_change() const {
    Motion change = combine(last_level_);
    equation_.clear_fixed(change.displacement);
    equation_.clear_fixed(change.velocity);
    return equation_.squared_norm(change.displacement) + equation_.squared_norm(change.velocity);
  }

  /// The same for the change of degree. Both runs have the same step, so their errors in time cancel.
  double degree_change() const {
    const Motion &own = runs_[runs_.size() - 2].newmark.motion(), &other = runs_.back().newmark.motion();
    return companion_.space.basis.degree() < equation_.space.basis.degree()
               ? distance(companion_, other, equation_, own)
               : distance(equation_, own, companion_, other);
  }

private:
  Motion combine(const Array& weights) const {
    Motion sum{Array::Zero(equation_.space.node_count()), Array::Zero(equation_.space.node_count()), {}};
    for (Index k = 0; k < weights.size(); ++k) {
      sum.displacement += weights[k] * runs_[k].newmark.motion().displacement;
      sum.velocity += weights[k] * runs_[k].newmark.motion().velocity;
    }
    return sum;
  }

  static double distance(const WaveEquation& lower, const Motion& a, const WaveEquation& higher, const Motion& b) {
    return higher.squared_norm(change_degree(lower.space, a.displacement, higher.space) - b.displacement) +
           higher.squared_norm(change_degree(lower.space, a.velocity, higher.space) - b.velocity);
  }

  WaveEquation equation_, companion_;
  Array weights_, last_level_;
  /// The runs with 1, 2, … times the steps, then the companion's.
  std::deque<Run> runs_;
};

void measure_reconstruction(const WaveEquation& equation, const Table& values, const TimeBasis& time,
                            Estimates& estimates) {
  const TimeBasis narrower{time.breaks, time.stencil - 1};
  constexpr Index points = 4;
  Table squares = Table::Zero(2, time.piece_count());
  const Index pieces_per_block = 1 + 20000 / (values.rows() + 1);
  for_each_block(time.piece_count(), pieces_per_block, [&](Index begin, Index count) {
    Array samples(values.rows() * 4 * points);
    for (Index piece = begin; piece < begin + count; ++piece) {
      const LineRule rule = line_rule(Quadrature::gauss, points, time.breaks[piece], time.breaks[piece + 1]);
      // Columns: U and U_t at the points, then the same for the difference.
      Table weights(time.width(), 4 * points);
      for (const unsigned derivative : {0, 1}) {
        Table own = time.weights(piece, rule.points, derivative);
        weights.middleCols(derivative * points, points) = own;
        own.middleRows(narrower.first_column(piece) - time.first_column(piece), narrower.width()) -=
            narrower.weights(piece, rule.points, derivative);
        weights.middleCols((2 + derivative) * points, points) = own;
      }
      contract(weights.transpose(), values.col(time.first_column(piece)).data(), samples.data(), values.rows(), 1);
      for (Index k = 0; k < 4 * points; ++k)
        squares(k / (2 * points), piece) +=
            rule.weights[k % points] *
            (equation.shared_mass * samples.segment(k * values.rows(), values.rows()).square()).sum();
    }
  });
  estimates.norm = std::sqrt(equation.space.partition->sum(squares.row(0).sum()));
  estimates.reconstruction = std::sqrt(equation.space.partition->sum(squares.row(1).sum()));
}

} // namespace

Attempt make_attempt(const Problem& problem, const DataEquations& data, const Plan& plan,
                     const ReferenceOptions& options, const Monitor& monitor) {
  Ensemble ensemble(problem, data, plan, options);
  const WaveEquation& equation = ensemble.equation();
  const Partition& partition = *equation.space.partition;
  TimeBasis time{Array(plan.pieces + 1), plan.stencil};
  Table values(partition.size(), 2 * (plan.pieces + 1));
  Estimates estimates;

  Index taken = 0;
  for (Index piece = 0; piece <= plan.pieces; ++piece) {
    const Index stop = piece * plan.steps / plan.pieces;
    while (taken < stop) {
      double interruptions = monitor.interrupted() ? 1 : 0;
      ranks().sum({&interruptions, 1});
      if (interruptions > 0)
        throw Interrupted();
      monitor.report(fmt::format("reference: degree {}, {} unknowns, step {} of {}", plan.degree,
                                 partition.global_size(), taken, plan.steps));
      const Index next = std::min(stop, taken + 1 + 100000 / partition.global_size());
      ensemble.advance(std::exchange(taken, next), next);
    }
    const double now = time.breaks[piece] = problem.end_time * (static_cast<double>(stop) / plan.steps);
    const Motion motion = ensemble.extrapolated(now);
    values.col(2 * piece) = motion.displacement;
    values.col(2 * piece + 1) = motion.velocity;

    const double weight = problem.end_time / plan.pieces * (piece % plan.pieces == 0 ? 0.5 : 1);
    estimates.extrapolation += weight * ensemble.extrapolation_change();
    estimates.space += weight * ensemble.degree_change();
    if (!std::isfinite(estimates.total()))
      throw StepFailure(now, NewtonResult::Outcome::not_finite, 0);
  }
  estimates.extrapolation = std::sqrt(estimates.extrapolation);
  estimates.space = std::sqrt(estimates.space);
  measure_reconstruction(equation, values, time, estimates);
  return {{equation.space, std::move(time), std::move(values)}, estimates};
}

} // namespace wavecert::fem
