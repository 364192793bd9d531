#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecert {

/// Without surrounding blanks.
std::string trimmed(std::string_view text);

/// In lower case with single spaces, for matching names as people type them.
std::string folded(std::string_view text);

/// The trimmed parts between commas that are outside parentheses; none for blank text.
std::vector<std::string> split_list(std::string_view text);

/// A sentence that names the closest of `known`, or lists them all if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

} // namespace wavecert
