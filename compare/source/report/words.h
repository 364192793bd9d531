#pragma once

#include "report/html.h"

#include <wavecert/compare/results.h>
#include <wavecert/params/parameters.h>

namespace wavecert::compare::report {

/// Three digits, such as 0.0123 or 1.23e-05.
std::string number(double value);

/// 10^exponent in the same form, even if it overflows a double.
std::string power_of_ten(double exponent);

/// A number that is not broken across lines.
Html numeral(const std::string& text);
Html numeral(double value);

/// A key such as "not_applicable", with spaces.
std::string words(std::string key);

/// What kind of number a bound is.
std::string evidence_words(Evidence evidence);

/// The name of a residual, from its key in results.json.
std::string residual_title(const std::string& key);

/// The equation, its domain and its data. Formulas are shown as the file spells them.
Html problem_html(const Problem& problem, const ParameterFile& file);

/// The verdict in words, and its tone. A verdict of `ok` says nothing of how good the network is.
std::pair<std::string, std::string> verdict_words(Verdict verdict);

} // namespace wavecert::compare::report
