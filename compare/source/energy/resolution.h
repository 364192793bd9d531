#pragma once

#include "energy/settling.h"

#include <wavecert/pinn/network.h>

namespace wavecert::compare::energy {

/// The factor by which each refinement multiplies the points along every axis.
constexpr double refinement = 1.3;

/// The size of a rule for a network: Gauss points along each axis, and on each of some equal slabs in time.
struct Resolution {
  std::vector<Index> space;
  Index slabs = 1, slab_points = 1;
  unsigned refinements = 0;

  /// The same slabs, with finer rules.
  Resolution refined(unsigned levels) const;
  /// Counts the end points of each axis too.
  double space_points() const;
  double points() const { return space_points() * static_cast<double>(slabs * slab_points); }
};

/// Divides `times` points among slabs that are short enough for one polynomial each.
Resolution make_resolution(std::vector<Index> space, Index times);

/// For each axis, then time, how many points see every feature of the data.
Array points_for_data(const Problem& problem);

/// Fine enough to see every feature that the data, or the weights of the network, announce.
Resolution first_resolution(const Problem& problem, const pinn::Network& network, double speed);

/// Nothing if it would be too large.
std::optional<Rule> make_rule(const Problem& problem, const Resolution& resolution);

} // namespace wavecert::compare::energy
