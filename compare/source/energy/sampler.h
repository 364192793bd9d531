#pragma once

#include "energy/correction.h"
#include "energy/history.h"
#include "energy/lifting.h"

namespace wavecert::compare::energy {

/// The function v whose error is bounded.
struct Approximation {
  const Field& field;
  const fem::Reference* reference = nullptr; ///< supplies the flux; without it, the flux is c²∇ṽ
  const Correction* correction = nullptr;    ///< subtracted from v, after the lifting
};

/// The pair (ṽ, σ), which meets the boundary conditions, at space_time_points(rule, times).
struct Sample {
  Jets jets;           ///< of ṽ
  Table gap, gap_rate; ///< σ − c²∇ṽ, and its derivative in time
  Array residual;      ///< R
  Array slope;         ///< f_u(x, ṽ)
  Array distance;      ///< z² + z_t² for z = v − ṽ
  Array terms;         ///< the sum of the sizes of R's terms, which sets its rounding error
};

/// How ṽ and σ miss the initial data, at the points of the rule.
struct InitialMismatch {
  Array value, velocity;
  Table flux; ///< σ − c²∇u0
};

/// A History by quadrature.
struct Measurement {
  History history;
  /// What rounding may contribute to ‖R‖, and to ⟦z⟧, in L²(0,T). The history includes both.
  double residual_noise = 0, distance_noise = 0;
};

/// Evaluates the residuals on one rule in space. Calls the approximation from the calling thread only.
class Sampler {
public:
  Sampler(const Problem& problem, const Approximation& approximation, std::unique_ptr<Lifting> lifting);

  const SpaceRule& rule() const { return lifting_->rule(); }
  const Array& speed_square() const { return speed_square_; }
  const Array& damping() const { return damping_; }

  Sample sample(const Array& times) const { return finish(fetch(times)); }
  InitialMismatch initial_mismatch() const;

  /// Each node of `time` stands for a step as wide as its weight. Throws NoCertificate if a norm is not finite.
  Measurement measure(const LineRule& time, const Monitor& monitor) const;

private:
  struct Raw {
    Array times;
    Jets jets;
    fem::Flux flux;
  };

  Raw fetch(const Array& times) const;
  Sample finish(Raw raw) const;
  fem::Flux natural_flux(const Jets& jets) const;

  const Problem& problem_;
  Approximation approximation_;
  std::unique_ptr<Lifting> lifting_;
  Program pointwise_; ///< f, f_u and g
  Array speed_square_, damping_;
  Table speed_square_gradient_;
  std::vector<Tables> correction_tables_;
};

} // namespace wavecert::compare::energy
