#pragma once

#include "solver/attempt.h"

#include <wavecert/params/regularity.h>

namespace wavecert::fem {

/// Chooses the resolution of each attempt from the estimates of those before, within what the options leave open.
class Planner {
public:
  /// Throws InputError if even the first attempt is too large.
  Planner(const Problem& problem, const ReferenceOptions& options, const Regularity& regularity);

  const Plan& plan() const { return plan_; }
  /// The length of the data's shortest feature in time.
  double time_scale() const { return problem_.end_time / features_[problem_.dimension()]; }

  /// Plans an attempt that should meet the tolerance. False if none is worth making; obstacle() then says why.
  bool refine(const Estimates& estimates);
  /// Plans an attempt with much shorter steps, after one that failed. False if there can be none.
  bool shorten_steps();

  const std::string& obstacle() const { return obstacle_; }
  /// Whether the nodes are close enough to see every feature of the data. If not, no estimate can be trusted.
  bool sees_data(const Plan& plan) const;

private:
  /// What the solution is thought to need, before rounding to whole cells and steps.
  struct Demand {
    Array points; ///< along each axis of a coarse cell
    double steps, pieces;
  };
  /// Factors for the members of a Demand.
  struct Growth {
    double points, steps, pieces;
  };

  Plan plan_for(const Demand& demand) const;
  Growth growth_for(const Estimates& estimates) const;
  bool try_growth(const Growth& growth, double most_work);
  double worthwhile_work(const Estimates& estimates);

  double unknowns(const Plan& plan) const;
  double work(const Plan& plan) const;
  double bytes(const Plan& plan) const;

  const Problem& problem_;
  const ReferenceOptions& options_;
  Regularity regularity_;
  double work_limit_, memory_;
  /// How many of the data's narrowest features fit along each axis of a coarse cell, and into [0, T].
  Array features_;
  Demand demand_;
  Plan plan_;
  std::string obstacle_;

  struct Record {
    double points, work;
    Estimates estimates;
  };
  std::optional<Record> last_;
  unsigned slow_refinements_ = 0;
};

} // namespace wavecert::fem
