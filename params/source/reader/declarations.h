#pragma once

#include <wavecert/params/parameters.h>

namespace wavecert {

/// Every subsection, bound to one set of parameters. Keys must be read in their order, defaults included, since
/// later keys of Problem rest on earlier ones.
class Declarations {
public:
  Declarations();
  Declarations(const Declarations&) = delete;
  Declarations& operator=(const Declarations&) = delete;

  const std::vector<Section>& sections() const { return sections_; }

  /// These find names in any letter case, and throw InputError with a suggestion.
  const Section& section(const std::string& name) const;
  std::string key_path(const Section& section, const std::string& key) const;

  Parameters parameters;

private:
  std::vector<Section> sections_;
};

void declare_problem(Section& section, Parameters& parameters);

/// The one key whose value is a file name.
constexpr const char* mesh_file_path = "Problem/Mesh file";

} // namespace wavecert
