#pragma once

#include "space/space.h"

namespace wavecert::fem {

/// The cells from which a domain's meshes are made: one for a box, a cube with a shell of 2d cells for a ball.
Index coarse_cell_count(const Domain& domain);

/// The elements of a degree, with each coarse cell divided into parts[i] along axis i. Unless the domain is a box,
/// all parts are the same power of two. The cells are distributed over ranks(), except in one dimension.
Space make_space(const Problem& problem, const std::vector<unsigned>& parts, unsigned degree);

LineRule gauss_lobatto_rule(unsigned count);

} // namespace wavecert::fem
