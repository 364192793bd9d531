#include <wavecert/params/study_options.h>

namespace wavecert {

void declare(Section& /*section*/, StudyOptions& /*options*/) {}

} // namespace wavecert
