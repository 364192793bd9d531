#pragma once

#include <wavecert/params/problem.h>
#include <wavecert/pinn/network.h>

/// What the proof assumes. Each check throws NoCertificate with the assumption that fails.
namespace wavecert::compare::energy {

/// The solution has finite energy, and the boundary data can be lifted.
void check_data(const Problem& problem);

/// c²∇v is a flux for this network.
void check_network(const Problem& problem, const pinn::Network& network);

} // namespace wavecert::compare::energy
