#include "shell.h"

namespace wavecert::testing {
namespace {

using Input = Shell;

TEST_F(Input, HelpVersionAndTemplate) {
  EXPECT_THAT(run("wavecert --help"), Exits(0, "--max-error E"));
  EXPECT_THAT(run("wavecert --version"), Exits(0, "wavecert 0."));
  EXPECT_THAT(run("wavecert template > case.prm && wavecert solve case.prm"), Exits(0, "Results are in case."));
}

TEST_F(Input, TheManualPageIsTheGeneratedOne) {
  EXPECT_EQ(run("wavecert template --markdown").out, read_text(source_path("docs/parameters.md"), 1 << 20));
}

TEST_F(Input, TheManualsGateRunsAsWritten) {
  const std::string page = read_text(source_path("docs/results.md"), 1 << 20);
  const std::size_t begin = page.find("```sh\n") + 6;
  EXPECT_THAT(run("set -e\n" + page.substr(begin, page.find("```", begin) - begin)), Exits(0, "Passed"));
}

TEST_F(Input, BadInputExitsTwoBeforeAnyWork) {
  write_file(folder / "typo.prm", "subsection Problem\n  set Nonlinarity = u^3\nend\n");
  write_file(folder / "outside.csv", "x,y,t\n0,0,0\n0,0.6,0\n");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "no command"},
      {"verfy typo.prm", "unknown command 'verfy'"},
      {"verify", "no parameter file"},
      {"verify none.prm", "none.prm: cannot read"},
      {"verify typo.prm", "typo.prm:2: unknown key 'Nonlinarity' in subsection Problem. Did you mean 'Nonlinearity'?"},
      {"verify params/cases/paper.prm --max-eror 1", "--max-eror"},
      {"verify params/cases/paper.prm --max-error nan", "not allowed"},
      {"verify params/cases/paper.prm --threads 0", "at least 1"},
      {"verify params/cases/paper.prm --set Training/Optimizer=bfgs", "Did you mean 'lbfgs'?"},
      {"verify params/cases/paper.prm --set Problem/Damping=1", "Exact solution does not solve the problem"},
      {"verify params/cases/paper.prm --model tests/data/models/paper_deepxde.pt", "Network/Activation"},
      {"verify params/cases/paper.prm --resume", "no checkpoint"},
      {"solve params/cases/paper.prm --max-error 1", "no meaning for solve"},
      {"solve params/cases/paper.prm --probe outside.csv", "outside.csv: row 3"}};
  for (const auto& [arguments, words] : mistakes) {
    EXPECT_THAT(run("wavecert " + arguments), Exits(2, words)) << arguments;
    EXPECT_FALSE(exists("paper") || exists("typo")) << arguments;
  }
}

TEST_F(Input, CudaWithoutACardExitsTwoBeforeAnyWork) {
  for (const char* job : {"verify params/cases/paper.prm", "study params/cases/studies/pinn_width.prm"}) {
    EXPECT_THAT(run(fmt::format("CUDA_VISIBLE_DEVICES= wavecert {} --device cuda -o out", job)),
                Exits(2, "cannot train on the device cuda"));
    EXPECT_FALSE(exists("out"));
  }
}

TEST_F(Input, UsersTextStaysTextInTheJUnitFile) {
  run("wavecert verify $'<a&b>\\x01\\xff.prm' --junit out/junit.xml");
  EXPECT_THAT(text("out/junit.xml"),
              ::testing::AllOf(::testing::HasSubstr("&lt;a&amp;b&gt; .prm"), ::testing::HasSubstr("errors=\"1\"")));
}

} // namespace
} // namespace wavecert::testing
