#include <wavecert/params/theory_options.h>

namespace wavecert {

void declare(Section& /*section*/, TheoryOptions& /*options*/) {}

} // namespace wavecert
