#include "reader/declarations.h"

#include "words.h"

#include <wavecert/params/errors.h>

#include <fmt/core.h>

namespace wavecert {

Declarations::Declarations() {
  declare_problem(sections_.emplace_back("Problem"), parameters);
  declare(sections_.emplace_back("Reference"), parameters.reference);
  declare(sections_.emplace_back("Network"), parameters.network);
  declare(sections_.emplace_back("Training"), parameters.training);
  declare(sections_.emplace_back("Comparison"), parameters.comparison);
  declare(sections_.emplace_back("Study"), parameters.study);
  declare(sections_.emplace_back("Theory"), parameters.theory);
}

const Section& Declarations::section(const std::string& name) const {
  std::vector<std::string> known;
  for (const Section& candidate : sections_) {
    if (folded(candidate.name()) == folded(name))
      return candidate;
    known.push_back(candidate.name());
  }
  throw InputError(fmt::format("unknown subsection '{:.60}'. {}", name, suggestion(name, known)));
}

std::string Declarations::key_path(const Section& section, const std::string& key) const {
  const auto is_key = [&](const Section::Key& candidate) { return folded(candidate.name) == folded(key); };
  std::vector<std::string> known;
  for (const Section::Key& candidate : section.keys()) {
    if (is_key(candidate))
      return section.name() + "/" + candidate.name;
    known.push_back(candidate.name);
  }
  for (const Section& other : sections_)
    if (std::any_of(other.keys().begin(), other.keys().end(), is_key))
      throw InputError(
          fmt::format("'{}' is no key of {}. Move it to subsection {}.", key, section.name(), other.name()));
  throw InputError(
      fmt::format("unknown key '{:.60}' in subsection {}. {}", key, section.name(), suggestion(key, known)));
}

} // namespace wavecert
