#include <wavecert/compare/matchers.h>
#include <wavecert/compare/verify.h>

TEST(Pinn, IsAccurate) {
  const auto parameters = wavecert::ParameterFile::parse("subsection Problem\n"
                                                         "  set Nonlinearity = sin(u)\n"
                                                         "  set Initial displacement = sin(pi*x)\n"
                                                         "end\n"
                                                         "subsection Training\n"
                                                         "  set Target error = 5e-4\n"
                                                         "end")
                              .interpret();
  EXPECT_THAT(wavecert::compare::verify(parameters), wavecert::compare::HasErrorUnder(1e-3));
}
