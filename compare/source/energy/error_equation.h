#pragma once

#include "energy/correction.h"
#include "energy/resolution.h"

namespace wavecert::compare::energy {

/// Solves the linearised error equation of the lifted `field` roughly, with polynomials of the degrees in `degrees`.
Correction fit_correction(const Problem& problem, const Field& field, const Resolution& degrees,
                          const Monitor& monitor);

} // namespace wavecert::compare::energy
