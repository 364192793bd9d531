#include "support.h"

#include <wavecert/params/regularity.h>

namespace wavecert::testing {
namespace {

Regularity regularity_with(const std::vector<std::string>& overrides) {
  return data_regularity(parameters_with(overrides).problem);
}

TEST(Regularity, TheSmoothCasesAreClassical) {
  for (const char* name : {"paper", "cubic_2d", "cubic_3d", "sine_gordon_1d", "breather", "klein_gordon", "disc"}) {
    const Regularity regularity = data_regularity(shipped_case(name).problem);
    EXPECT_TRUE(regularity.is_classical) << name;
    EXPECT_EQ(regularity.cause, "") << name;
  }
  EXPECT_TRUE(regularity_with({"Initial displacement=abs(x)*abs(x - 2)*(1 - x)"}).is_classical);
  EXPECT_TRUE(regularity_with({"Initial displacement=max(0, 0.01 - (x - 0.4)^2)^3"}).is_classical);
}

TEST(Regularity, NamesKinksAndIncompatibleData) {
  const auto expect_rough = [](const std::vector<std::string>& overrides, const char* cause) {
    const Regularity regularity = regularity_with(overrides);
    EXPECT_FALSE(regularity.is_classical) << cause;
    EXPECT_THAT(regularity.cause, ::testing::HasSubstr(cause));
  };
  expect_rough({"Initial displacement=min(x, 1 - x)"}, "kink near x = 0.5");
  expect_rough({"Initial displacement=sqrt(x)*(1 - x)"}, "kink near x = 0");
  expect_rough({"Initial velocity=if(abs(x - 0.3) < 1e-4, 1, 0)"}, "jump near x = 0.2999");
  expect_rough({"Initial displacement=x*(1 - x)", "Initial velocity=1 - 2*x"}, "initial velocity differs");
  expect_rough({"Initial displacement=sin(pi*x)", "Neumann boundaries=1"}, "boundary flux");
  expect_rough({"Initial displacement=sin(pi*x)", "Periodic directions=x"}, "periodic");
  expect_rough({"Boundary value=max(0, t - 0.3)"}, "t = 0.3");
  expect_rough({"Dimension=2", "Domain=ball", "Initial displacement=1 - sqrt(x^2 + y^2)"}, "kink");
}

TEST(Regularity, AnIncompatibleAccelerationOnlyLimitsTheSmoothness) {
  const Regularity regularity = regularity_with({"Initial displacement=x*(1 - x)"});
  EXPECT_TRUE(regularity.is_classical);
  EXPECT_THAT(regularity.cause, ::testing::HasSubstr("acceleration"));
}

TEST(LengthScales, FindHalfAWavelengthAndANarrowBump) {
  EXPECT_TRUE((data_length_scales(shipped_case("cubic_2d").problem) == 1).all());
  EXPECT_NEAR(data_length_scales(shipped_case("two_modes").problem)[0], 0.25, 1e-12);
  const Array lengths = data_length_scales(
      parameters_with({"Dimension=2", "Source=1 + 1e-3*exp(-1e8*(x - 0.3137)^2)*sin(8*pi*t)"}).problem);
  EXPECT_NEAR(lengths[0], 3.7e-4, 0.5e-4);
  EXPECT_EQ(lengths[1], 1);
  EXPECT_NEAR(lengths[2], 0.125, 1e-12);
}

/// Compares with the expected lengths, up to their rounding.
void expect_lengths(const std::vector<std::string>& overrides, const std::vector<double>& expected) {
  const Array lengths = data_length_scales(parameters_with(overrides).problem);
  for (Index k = 0; k < lengths.size(); ++k)
    EXPECT_NEAR(lengths[k] / expected.at(k), 1, 0.1) << overrides.back() << ", axis " << k;
}

TEST(LengthScales, FindANarrowPiece) {
  expect_lengths({"Source=if(abs(t - 0.31) < 5e-4, 1e3, 0)*sin(pi*x)"}, {1, 5e-4});
  expect_lengths({"Source=heaviside(x - 0.3)*heaviside(0.3001 - x)"}, {1e-4, 1});
  expect_lengths({"Source=if(t < 1e-5, 1, 0)"}, {1, 1e-5});
  expect_lengths({"Source=if(abs(x - 0.3137) < 1e-6, 1e6, 0)"}, {1e-6, 1});
  expect_lengths({"Source=sign((x - 0.3)*(x - 0.301)*(x - 0.8))"}, {1e-3, 1});
  expect_lengths({"Wave speed=if(abs(x - 0.3) < 1e-4, 0.01, 1)"}, {1e-4, 1});
  expect_lengths({"Initial velocity=sin(pi*x) + 0.01*max(0, 1 - abs(x - 0.3)/1e-4)"}, {1e-4, 1});
  expect_lengths({"Boundary value=heaviside(t - 0.4)*heaviside(0.401 - t)"}, {1, 1e-3});
  expect_lengths({"Source=if(abs(x - t/2 - 0.2) < 1e-3, 1, 0)"}, {1e-3, 2e-3});
  expect_lengths({"Dimension=2", "Source=if((x - 0.31)^2 + (y - 0.72)^2 < 0.005^2, 1, 0)"}, {0.01, 0.01, 1});
}

TEST(LengthScales, AreNotMisledByBordersThatCrossOrCoincide) {
  expect_lengths({"Source=heaviside(t) + if(x < 0.5, 1, 0) + if(1 - 2*x < 0, 2, 0)"}, {0.5, 1});
  expect_lengths({"Boundary value=if(x < 1e-6, t^3, 0)"}, {1, 1});
  for (const char* source : {"Source=if(max(abs(x - 0.5), abs(y - 0.5)) < 0.2, 1, 0)", "Source=abs(max(0, x - y))",
                             "Source=sign(x - y)*sign(x + y - 1)*sign(y - 0.3)"})
    EXPECT_GT(data_length_scales(parameters_with({"Dimension=2", source}).problem).minCoeff(), 0.1) << source;
}

TEST(LengthScales, ShrinkForANarrowFeatureOfTheNonlinearity) {
  const auto length = [](const std::string& nonlinearity) {
    return data_length_scales(parameters_with({"Initial displacement=5*sin(pi*x)", nonlinearity}).problem)[0];
  };
  EXPECT_LT(length("Nonlinearity=1e6*exp(-((u - 2.3137)/1e-6)^2)"), 1e-3);
  EXPECT_LT(length("Nonlinearity=if(abs(u - 2.3137) < 1e-6, 1e6, 0)"), 1e-3);
  for (const char* usual : {"sin(u)", "u^7", "exp(u)", "u*abs(u)", "u/(1 + u^2)", "tanh(10*u)"})
    EXPECT_EQ(length(std::string("Nonlinearity=") + usual), 1) << usual;
}

TEST(LengthScales, IgnoreATermThatVanishesOnTheBoundary) {
  const Problem changed =
      shipped_case("klein_gordon", {"Problem/Boundary value=x*cos(t) + sin(pi*x)*sin(90*t)"}).problem;
  EXPECT_TRUE((data_length_scales(changed) == data_length_scales(shipped_case("klein_gordon").problem)).all());
}

} // namespace
} // namespace wavecert::testing
