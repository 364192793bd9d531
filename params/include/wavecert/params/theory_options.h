#pragma once

#include <wavecert/params/section.h>

namespace wavecert {

/// `subsection Theory`: the free parameters of the paper's a-priori results.
struct TheoryOptions {
  unsigned regularity = 4;   ///< k
  unsigned resolution = 10;  ///< N
  unsigned growth_order = 2; ///< n
  double slack = 1;          ///< δ
  double gagliardo_nirenberg = 1;
  /// Norms of u on Ω × (0,T). What is not set is estimated.
  std::optional<double> l2_norm, h2_norm, top_seminorm, w2_infinity_norm;
  double accuracy = 1e-3;                      ///< ε of Theorem 4.9
  std::optional<unsigned> accuracy_regularity; ///< its k
  double weight_bound = 1;                     ///< R, where there are no weights
};

void declare(Section& section, TheoryOptions& options);

} // namespace wavecert
