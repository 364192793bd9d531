#include "time/newmark.h"

namespace wavecert::fem {

Newmark::Newmark(SecondOrderSystem& system, double end_time, Index steps)
    : system_(system), end_time_(end_time), steps_(steps), motion_(system.start()),
      earlier_acceleration_(motion_.acceleration) {}

void Newmark::advance_to(Index steps) {
  const double step = end_time_ / steps_;
  auto& [displacement, velocity, acceleration] = motion_;
  while (taken_ < steps) {
    displacement += step * velocity + step * step / 4 * acceleration;
    velocity += step / 2 * acceleration;
    earlier_acceleration_ = 2 * acceleration - earlier_acceleration_;
    acceleration.swap(earlier_acceleration_);
    system_.solve(end_time_ * (static_cast<double>(++taken_) / steps_), step, motion_);
    displacement += step * step / 4 * acceleration;
    velocity += step / 2 * acceleration;
  }
}

} // namespace wavecert::fem
