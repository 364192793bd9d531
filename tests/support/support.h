#pragma once

#include <wavecert/params/errors.h>
#include <wavecert/params/parameters.h>

#include <gmock/gmock.h>

namespace wavecert::testing {

/// A path inside the source tree.
std::filesystem::path source_path(const std::string& relative);

/// params/cases/NAME.prm, with overrides such as "Reference/Degree=3".
Parameters shipped_case(const std::string& name, const std::vector<std::string>& overrides = {});

/// The default parameters with overrides; a key without a section belongs to Problem.
Parameters parameters_with(const std::vector<std::string>& overrides);

/// u and u_t of a shipped case at scattered points, from a closed form or an independent spectral solver.
struct TrueValues {
  Points points;
  Array value, time;
};
TrueValues true_values(const std::string& name);

/// Seeded points in the bounding box of Ω × (0,T).
Points random_points(const Problem& problem, Index count, unsigned seed = 0);

/// A fresh folder that is removed with the object.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

/// Matches a callable that throws Error with all the `parts` in its message.
template <class Error, class... Parts>
auto fails_with(const Parts&... parts) {
  return ::testing::ThrowsMessage<Error>(::testing::AllOf(::testing::HasSubstr(parts)...));
}

} // namespace wavecert::testing
