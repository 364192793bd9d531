#include <wavecert/params/theory_options.h>

namespace wavecert {

void declare(Section& section, TheoryOptions& options) {
  section.count("Regularity", options.regularity, 4, 1000,
                "k of Theorem 4.1: the solution is taken to have k + 1 derivatives in L2.");
  section.count("Resolution", options.resolution, 6, 1000000000,
                "N of Theorem 4.1. A larger N gives a wider network and smaller residuals.");
  section.count("Weight growth order", options.growth_order, 2, 1000000000,
                "n of Theorem 4.1. A larger n gives a wider network and smaller weights.");
  section.number("Slack", options.slack, 1e-12, 1e12, "delta of Theorem 4.1.");
  section.number("Gagliardo Nirenberg constant", options.gagliardo_nirenberg, 1e-12, 1e12,
                 "The constant of that inequality on the space-time domain, which the paper leaves open.");
  section.number("Solution L2 norm", options.l2_norm, 0, 1e300,
                 "Over space and time, like the next three. With auto, each is estimated from the exact solution or "
                 "the reference.");
  section.number("Solution H2 norm", options.h2_norm, 0, 1e300, "All derivatives of u up to order 2, in L2.");
  section.number("Solution top seminorm", options.top_seminorm, 0, 1e300,
                 "The derivatives of u of order k + 1, in L2. It can be estimated for k up to 7.");
  section.number("Solution W2 infinity norm", options.w2_infinity_norm, 0, 1e300,
                 "The largest derivative of u up to order 2.");
  section.number("Accuracy", options.accuracy, 1e-16, 0.9, "epsilon of Theorem 4.9.");
  section.count("Accuracy regularity", options.accuracy_regularity, 147, 10000,
                "k of Theorem 4.9, which must exceed eta = 2 (18 d + 55). With auto it is twice eta.");
  section.number("Weight bound", options.weight_bound, 1, 1e300,
                 "R of Lemmas B.2 and B.3, if no model is given: it bounds every weight and bias.");
}

} // namespace wavecert
