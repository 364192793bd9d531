#include "support.h"

#include <wavecert/params/files.h>
#include <wavecert/params/mesh.h>

#include <numbers>

namespace wavecert::testing {
namespace {

TEST(Quadrature, GaussIsExactToItsDegree) {
  for (const Index count : {1, 2, 7, 64, 1001}) {
    const LineRule rule = line_rule(Quadrature::gauss, count, 0, 1);
    const double degree = std::min(2.0 * count - 1, 200.0);
    EXPECT_NEAR((rule.weights * rule.points.pow(degree)).sum() * (degree + 1), 1, 1e-12) << count;
  }
}

TEST(Quadrature, MidpointWeightsAreTheMeasureOverTheCount) {
  const Box box(Array::Zero(2), Array::Constant(2, 2));
  const SpaceRule rule = box.interior_rule(Quadrature::midpoint, {4, 2});
  EXPECT_TRUE((rule.weights == 4.0 / 8).all());
  EXPECT_EQ(rule.coordinates(1, 0), 0.75);
  EXPECT_EQ(rule.coordinates(4, 1), 1.5);
}

// ∫ div F = ∮ F·n ties the interior rule, the boundary rules and the normals together.
void expect_divergence_theorem(const Domain& domain) {
  const std::vector<Index> counts(domain.dimension(), 20);
  const SpaceRule inside = domain.interior_rule(Quadrature::gauss, counts);
  const auto integrand = [](const Table& x) -> Array { return (x.rowwise().sum() / 2 + x.col(0) / 3).exp(); };
  double flux = 0, surface = 0;
  for (const BoundaryRule& rule : domain.boundary_rules(Quadrature::gauss, counts)) {
    flux += (rule.weights * integrand(rule.coordinates) * rule.normals.rowwise().sum()).sum();
    surface += rule.weights.sum();
    EXPECT_TRUE(domain.contains(rule.coordinates.row(0)));
    EXPECT_FALSE(domain.contains(rule.coordinates.row(0) + 1e-6 * rule.normals.row(0)));
  }
  EXPECT_NEAR(flux / (inside.weights * integrand(inside.coordinates)).sum(), domain.dimension() / 2.0 + 1.0 / 3, 1e-7);
  EXPECT_NEAR(inside.weights.sum(), domain.volume(), 1e-11);
  EXPECT_NEAR(surface, domain.surface(), 1e-11);
}

TEST(Domain, BoxesAndBallsObeyTheDivergenceTheorem) {
  for (const int dimension : {1, 2, 3})
    expect_divergence_theorem(Box(Array::Constant(dimension, -1), Array::LinSpaced(dimension, 1, 2)));
  for (const int dimension : {2, 3})
    expect_divergence_theorem(Ball(Array::LinSpaced(dimension, 1, 2), 1.5));
  EXPECT_DOUBLE_EQ(Ball(Array::Zero(3), 3).volume(), 36 * std::numbers::pi);
}

std::shared_ptr<const Mesh> shipped_mesh(const std::string& name, unsigned dimension) {
  return read_gmsh(source_path("tests/data/meshes/" + name + ".msh"), dimension);
}

TEST(Mesh, ReadsAFrameInBothFormatsAndIgnoresATaggedInteriorLine) {
  for (const char* name : {"frame", "frame_format_2", "frame_mixed"}) {
    SCOPED_TRACE(name);
    const auto mesh = shipped_mesh(name, 2);
    EXPECT_NEAR(mesh->volume(), 8, 1e-12);
    EXPECT_NEAR(mesh->surface(), 16, 1e-12);
    EXPECT_NEAR(mesh->diameter(), 3 * std::numbers::sqrt2, 1e-12);
    EXPECT_THAT(mesh->boundary_ids(), ::testing::ElementsAre(0, 5, 7));
    EXPECT_NEAR(mesh->boundary_rules(Quadrature::gauss, {3, 3})[2].weights.sum(), 4, 1e-12);
    EXPECT_FALSE(mesh->is_convex());
    EXPECT_FALSE(mesh->contains(Array::Constant(2, 1.5)));
    EXPECT_TRUE(mesh->contains(Array::Constant(2, 2.5)));
    expect_divergence_theorem(*mesh);
  }
}

TEST(Mesh, ReadsTetrahedraAndHexahedra) {
  for (const char* name : {"brick_tetrahedra", "brick_hexahedra"}) {
    SCOPED_TRACE(name);
    const auto mesh = shipped_mesh(name, 3);
    EXPECT_NEAR(mesh->volume(), 2, 1e-12);
    EXPECT_NEAR(mesh->boundary_rules(Quadrature::gauss, {3, 3, 3}).at(1).weights.sum(), 1, 1e-12);
    EXPECT_TRUE(mesh->is_convex());
    expect_divergence_theorem(*mesh);
  }
}

TEST(Mesh, NamesWhatIsWrongWithAFile) {
  EXPECT_THAT([] { shipped_mesh("frame", 3); }, fails_with<InputError>("frame.msh", "no cells of dimension 3"));
  EXPECT_THAT([] { shipped_mesh("brick_tetrahedra", 2); }, fails_with<InputError>("Set Dimension = 3"));
  const ScratchFolder folder;
  const std::string text = read_bytes(source_path("tests/data/meshes/frame.msh"), 1 << 20);
  for (std::size_t length = 20; length + 2 < text.size(); length += 97) {
    write_file(folder / "cut.msh", text.substr(0, length));
    EXPECT_THAT([&] { read_gmsh(folder / "cut.msh", 2); }, fails_with<InputError>("cut.msh: line"));
  }
}

} // namespace
} // namespace wavecert::testing
