#pragma once

#include "energy/correction.h"
#include "energy/faces.h"
#include "energy/rigorous/functions.h"

namespace wavecert::compare::energy {

/// A box in one or two dimensions, cut into equal patches, and [0,T] cut into equal steps.
/// A function on one step is a TaylorModel for each patch, with the first axis running fastest and time as the last
/// variable.
class Patches {
public:
  using Function = std::vector<TaylorModel>;

  /// `pieces` has an entry for each axis, then for time.
  Patches(const Problem& problem, const Monomials& monomials, std::vector<Index> pieces);

  Index steps() const { return pieces_.back(); }
  Index count() const;
  Interval width(unsigned variable) const { return sides_[variable] / static_cast<double>(pieces_[variable]); }
  /// The function t on a step.
  const TaylorModel& time(Index step) const { return coordinates_.back()[step]; }
  /// The space coordinates on a patch, then `time`.
  std::vector<TaylorModel> inputs(Index patch, const TaylorModel& time) const;

  /// Calls `on_patch` for each patch, in parallel.
  Function make(const std::function<TaylorModel(Index patch)>& on_patch) const;
  /// With respect to a coordinate of the problem.
  TaylorModel derivative(const TaylorModel& model, unsigned variable) const;
  /// An upper bound on the L² norm in space, from one on the root mean square on each patch.
  double norm(const std::function<double(Index patch)>& root_mean_square) const;

  void impose(const FaceCondition& condition, Function& function, const TaylorModel& time) const;

private:
  const Problem& problem_;
  const Monomials& monomials_;
  std::vector<Index> pieces_;
  std::vector<Interval> sides_;
  std::vector<std::vector<TaylorModel>> coordinates_;
};

/// A Correction on Patches whose steps divide its slabs.
class CorrectionModel {
public:
  CorrectionModel(const Correction& correction, const Monomials& monomials, const std::vector<Index>& pieces);

  void subtract(Patches::Function& function, Index step) const;

private:
  const Correction& correction_;
  std::vector<std::vector<std::vector<TaylorModel>>> bases_; ///< by variable, piece and polynomial
};

} // namespace wavecert::compare::energy
