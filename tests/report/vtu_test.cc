#include "fixtures.h"

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <cstring>

namespace wavecert::compare::report_tests {
namespace {

template <class Value>
std::vector<Value> read_array(const std::string& file, const std::string& attribute) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  const std::size_t begin = file.find('>', file.find(attribute)) + 1;
  const std::string bytes(Decoder(file.data() + begin), Decoder(file.data() + file.find('<', begin)));
  std::uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  EXPECT_EQ((sizeof size + size + 2) / 3 * 3, bytes.size());
  std::vector<Value> values(size / sizeof(Value));
  std::memcpy(values.data(), bytes.data() + sizeof size, size);
  return values;
}

/// The measure of a cell by the midpoint rule: negative if its corners are not in VTK's order.
double cell_measure(const std::vector<double>& points, const std::int32_t* corners, unsigned dimension) {
  constexpr int signs[3][8] = {
      {-1, 1, 1, -1, -1, 1, 1, -1}, {-1, -1, 1, 1, -1, -1, 1, 1}, {-1, -1, -1, -1, 1, 1, 1, 1}};
  double j[3][3] = {};
  for (unsigned row = 0; row < 3; ++row) {
    j[row][row] = row < dimension ? 0 : 1;
    for (unsigned corner = 0; row < dimension && corner < 1U << dimension; ++corner)
      for (unsigned axis = 0; axis < 3; ++axis)
        j[row][axis] += signs[row][corner] * points[3 * corners[corner] + axis] / (1 << (dimension - 1));
  }
  return j[0][0] * (j[1][1] * j[2][2] - j[1][2] * j[2][1]) - j[0][1] * (j[1][0] * j[2][2] - j[1][2] * j[2][0]) +
         j[0][2] * (j[1][0] * j[2][1] - j[1][1] * j[2][0]);
}

TEST(Vtu, CellsFillEveryKindOfDomainAndCarryTheFields) {
  const auto mesh = [](const char* name) { return "Mesh file=" + source_path("tests/data/meshes/").string() + name; };
  for (const std::vector<std::string>& problem :
       std::vector<std::vector<std::string>>{{"Dimension=1", "Upper corner=2"},
                                             {"Dimension=2", "Domain=ball", "Center=1, 2", "Radius=3"},
                                             {"Dimension=3", "Domain=ball"},
                                             {"Dimension=2", "Domain=mesh", mesh("frame.msh")},
                                             {"Dimension=5"}}) {
    SCOPED_TRACE(problem.back());
    const ScratchFolder folder;
    const Results results = made_up_results(problem, "x1^2 + t");
    write_vtu(results, folder.path());
    EXPECT_THAT(contents(folder / "solution.pvd"), HasSubstr(R"(timestep="0.5" file="vtu/solution_10.vtu")"));

    const std::string file = contents(folder / "vtu/solution_10.vtu");
    const auto points = read_array<double>(file, "NumberOfComponents");
    const auto corners = read_array<std::int32_t>(file, "\"connectivity\"");
    const unsigned dimension = std::min(results.problem.dimension(), 3U);
    double volume = 0;
    for (std::size_t first = 0; first < corners.size(); first += 1U << dimension) {
      const double measure = cell_measure(points, &corners[first], dimension);
      ASSERT_GT(measure, 0);
      volume += measure;
    }
    EXPECT_NEAR(volume / results.problem.domain->volume(), 1, 0.01);

    const auto reference = read_array<double>(file, "\"reference\""),
               difference = read_array<double>(file, "\"difference\"");
    ASSERT_EQ(3 * reference.size(), points.size());
    for (std::size_t point = 0; point < reference.size(); ++point) {
      ASSERT_NEAR(reference[point], points[3 * point] * points[3 * point] + 0.5, 1e-12);
      ASSERT_NEAR(difference[point], 0.005 * points[3 * point], 1e-12);
    }
  }
}

} // namespace
} // namespace wavecert::compare::report_tests
