#include "support.h"

#include <wavecert/params/files.h>

#include <iterator>
#include <random>

namespace wavecert::testing {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(WAVECERT_SOURCE_DIR) / relative;
}

Parameters shipped_case(const std::string& name, const std::vector<std::string>& overrides) {
  ParameterFile file = ParameterFile::read(source_path("params/cases/" + name + ".prm"));
  for (const std::string& assignment : overrides)
    file.set(assignment);
  return file.interpret();
}

Parameters parameters_with(const std::vector<std::string>& overrides) {
  ParameterFile file = ParameterFile::parse("");
  for (const std::string& assignment : overrides)
    file.set(assignment.find('/') < assignment.find('=') ? assignment : "Problem/" + assignment);
  return file.interpret();
}

TrueValues true_values(const std::string& name) {
  std::string text = read_text(source_path("tests/data/true_values/" + name + ".csv"), 1 << 20);
  const std::size_t header = text.find('\n');
  const Index columns = std::count(text.begin(), text.begin() + header, ',') + 1;
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream rows(text.substr(header));
  const std::vector<double> numbers(std::istream_iterator<double>(rows), {});
  const Table table = Eigen::Map<const Table>(numbers.data(), columns, numbers.size() / columns).transpose();
  return {table.leftCols(columns - 2), table.col(columns - 2), table.col(columns - 1)};
}

Points random_points(const Problem& problem, Index count, unsigned seed) {
  std::mt19937 generator(seed);
  const Region region = problem.region();
  Points points(count, problem.dimension() + 1);
  for (unsigned column = 0; column < points.cols(); ++column) {
    const Interval side = region[column_variable(column, problem.dimension())];
    for (double& coordinate : points.col(column))
      coordinate = std::uniform_real_distribution(side.lower, side.upper)(generator);
  }
  return points;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "wavecert-test-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::runtime_error("cannot create " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace wavecert::testing
