#pragma once

#include "result/locator.h"
#include "result/trajectory.h"

#include <wavecert/fem/reference.h>

#include <mutex>

namespace wavecert::fem {

class Solution final : public Reference {
public:
  Solution(Problem problem, Trajectory trajectory, ReferenceSummary summary);

  unsigned dimension() const override { return problem_.dimension(); }
  Jets evaluate(const Points& points, JetOrder order) const override;
  Jets evaluate_grid(const SpacePoints& space, const Array& times, JetOrder order) const override;

  const ReferenceSummary& summary() const override { return summary_; }
  SpaceRule cell_rule(unsigned points) const override;
  Array time_breaks() const override { return trajectory_.time.breaks; }
  unsigned time_degree() const override { return trajectory_.time.width() - 1; }
  Flux flux(const SpacePoints& space, const Array& times) const override;
  void save(const std::filesystem::path& file) const override;

private:
  /// Searching curved cells is slow, and callers tend to ask for the same points at one time after another.
  std::shared_ptr<const std::vector<Patch>> patches(const SpacePoints& space) const;
  void remember(const SpacePoints& space, std::shared_ptr<const std::vector<Patch>> found) const;

  Problem problem_;
  Trajectory trajectory_;
  ReferenceSummary summary_;
  Locator locator_;

  mutable std::mutex mutex_;
  mutable Table last_points_;
  mutable std::shared_ptr<const std::vector<Patch>> last_patches_;
  mutable std::once_flag flux_is_known_;
  mutable std::vector<Table> flux_;
};

} // namespace wavecert::fem
