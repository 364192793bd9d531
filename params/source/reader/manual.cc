// The template and the manual's page on parameters, both from the declarations.
#include "reader/declarations.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <sstream>

namespace wavecert {
namespace {

std::string as_comment(const std::string& text) {
  constexpr std::size_t width = 100;
  std::string lines, line = "  #";
  std::istringstream words(text);
  for (std::string word; words >> word; line += " " + word)
    if (line.size() + word.size() >= width) {
      lines += line + "\n";
      line = "  #";
    }
  return lines + line + "\n";
}

std::string as_cell(const std::string& text) {
  return boost::replace_all_copy(text, "|", "\\|");
}

} // namespace

std::string parameter_template() {
  std::string text = "# u_tt - div(c(x)^2 grad u) + a(x) u_t + f(x,u) = g(x,t). Every value below is its default.\n";
  const Declarations declarations;
  for (const Section& section : declarations.sections()) {
    text += fmt::format("\nsubsection {}", section.name());
    for (const Section::Key& key : section.keys())
      text += fmt::format("\n{}  set {} ={}{}\n", as_comment(key.documentation + " Allowed: " + key.allowed + "."),
                          key.name, key.default_text.empty() ? "" : " ", key.default_text);
    text += section.keys().empty() ? "\nend\n" : "end\n";
  }
  return text;
}

std::string parameter_manual() {
  std::string text = "# Parameters\n\nThis page is the output of `wavecert template --markdown`. "
                     "[Input](input.md) describes the syntax of files and formulas.\n";
  const Declarations declarations;
  for (const Section& section : declarations.sections()) {
    text += fmt::format("\n## {}\n\n| key | default | allowed | meaning |\n|---|---|---|---|\n", section.name());
    for (const Section::Key& key : section.keys())
      text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, as_cell(key.default_text), as_cell(key.allowed),
                          as_cell(key.documentation));
  }
  return text;
}

} // namespace wavecert
