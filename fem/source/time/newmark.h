#pragma once

#include <wavecert/params/arrays.h>

#include <array>

namespace wavecert::fem {

struct Motion {
  Array displacement, velocity, acceleration;
};

/// An equation F(t, u, u̇, ü) = 0, as Newmark's method needs it.
class SecondOrderSystem {
public:
  virtual ~SecondOrderSystem() = default;

  /// The initial data, with the acceleration that the equation gives them.
  virtual Motion start() = 0;

  /// Solves F(time, u + step²/4 a, v + step/2 a, a) = 0 for a, where (u, v, a) is `motion` and a holds a guess.
  virtual void solve(double time, double step, Motion& motion) = 0;
};

/// Newmark's average-acceleration method with equal steps. It is symmetric, so its error is a series in step², and it
/// conserves the energy of a linear undamped system.
class Newmark {
public:
  Newmark(SecondOrderSystem& system, double end_time, Index steps);

  /// Goes on until `steps` steps have been taken in all.
  void advance_to(Index steps);
  const Motion& motion() const { return motion_; }

private:
  SecondOrderSystem& system_;
  double end_time_;
  Index steps_, taken_ = 0;
  Motion motion_;
  /// The accelerations one, two and three steps before the latest.
  std::array<Array, 3> earlier_;
};

} // namespace wavecert::fem
