#pragma once

#include "energy/constants.h"
#include "energy/majorant.h"

namespace wavecert::compare::energy {

/// The statement f(ṽ) − f(u) = S e + N for e = ṽ − u, with S in a known range and |N| ≤ Σ c_j |e|^j.
struct Linearisation {
  std::optional<Interval> slopes; ///< the range of S; if unset, S is f_u(ṽ), whose range each Step holds
  PowerSum remainder;
  std::optional<double> reach; ///< if set, the statement needs |e| ≤ reach
};

/// Taylor's theorem about ṽ, whose range is `values`. Nothing if f is not smooth enough or grows too fast.
std::optional<Linearisation> tangent_linearisation(const Problem& problem, const Constants& constants, Interval values);

/// The mean value theorem on ever wider neighbourhoods of `values`. It needs only a locally Lipschitz f.
std::vector<Linearisation> secant_linearisations(const Problem& problem, const Constants& constants, Interval values);

} // namespace wavecert::compare::energy
