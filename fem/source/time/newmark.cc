#include "time/newmark.h"

#include "space/node_loops.h"

namespace wavecert::fem {

Newmark::Newmark(SecondOrderSystem& system, double end_time, Index steps)
    : system_(system), end_time_(end_time), steps_(steps),
      motion_(system.start()), earlier_{motion_.acceleration, motion_.acceleration, motion_.acceleration} {}

void Newmark::advance_to(Index steps) {
  const double step = end_time_ / steps_;
  Array &u = motion_.displacement, &v = motion_.velocity, &a = motion_.acceleration;
  while (taken_ < steps) {
    for_each_node(u.size(), [&, step](Index k) {
      const double latest = a[k];
      u[k] += step * v[k] + step * step / 4 * latest;
      v[k] += step / 2 * latest;
      // The guess is exact for a parabola plus an alternating sign, which is how the fastest waves appear.
      a[k] = 2 * (latest - earlier_[1][k]) + earlier_[2][k];
      earlier_[2][k] = latest;
    });
    earlier_[2].swap(earlier_[1]);
    earlier_[1].swap(earlier_[0]);
    system_.solve(end_time_ * (static_cast<double>(++taken_) / steps_), step, motion_);
    for_each_node(u.size(), [&, step](Index k) {
      u[k] += step * step / 4 * a[k];
      v[k] += step / 2 * a[k];
    });
  }
}

} // namespace wavecert::fem
