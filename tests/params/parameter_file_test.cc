#include "support.h"

#include <wavecert/params/files.h>

#include <boost/algorithm/string.hpp>

namespace wavecert::testing {
namespace {

auto reading(const std::string& lines) {
  return [=] { ParameterFile::parse("subsection Problem\n" + lines + "\nend\n", "case.prm").interpret(); };
}

TEST(ParameterFile, NamesThePlaceTheCauseAndTheFix) {
  EXPECT_THAT(reading("\nset Dampng = 1"), fails_with<InputError>("case.prm:3", "Did you mean 'Damping'?"));
  EXPECT_THAT(reading("set Seed = 1"), fails_with<InputError>("case.prm:2", "subsection Training"));
  EXPECT_THAT(reading("set Nonlinearity = u^^3"), fails_with<InputError>("case.prm:2: Nonlinearity", "character 3"));
  EXPECT_THAT(reading("set End time = -1"), fails_with<InputError>("case.prm:2: End time", "positive"));
  EXPECT_THAT(reading("set Dimension = 6"), fails_with<InputError>("from 1 to 5"));
  EXPECT_THAT(reading("set Upper corner = 0,5"), fails_with<InputError>("Dimension is 1", "decimal points"));
  EXPECT_THAT(reading("set Upper corner = -1"), fails_with<InputError>("not above the lower corner"));
  EXPECT_THAT(reading("set Radius = 2"), fails_with<InputError>("Domain = ball"));
  EXPECT_THAT(reading("set Domain = bal"), fails_with<InputError>("Did you mean 'ball'?"));
  EXPECT_THAT(reading("set Damping = 1\nset Damping = 2"), fails_with<InputError>("case.prm:3", "case.prm:2"));
  EXPECT_THAT(reading("Damping = 1"), fails_with<InputError>("set KEY = VALUE"));
  EXPECT_THAT(reading("set Neumann boundaries = 2"), fails_with<InputError>("ids are 0, 1"));
  EXPECT_THAT(reading("set Boundary flux = 1"), fails_with<InputError>("no boundary is of this kind"));
  EXPECT_THAT(reading("set Wave speed = x - 0.5"), fails_with<InputError>("must be positive"));
  EXPECT_THAT([] { ParameterFile::parse("subsection Problem"); }, fails_with<InputError>(":1", "not closed"));
  EXPECT_THAT([] { ParameterFile::parse("").set("Seed=1"); }, fails_with<InputError>("--set", "Section/Key=value"));
}

TEST(ParameterFile, RefusesAFormulaThatIsUndefinedSomewhere) {
  EXPECT_THAT(reading("set Damping = sqrt(x - 0.5)"), fails_with<InputError>("Damping", "undefined"));
  EXPECT_THAT(reading("set Source = 1/(x - 0.3123)"), fails_with<InputError>("x = 0.3123"));
  EXPECT_THAT(reading("set Source = sqrt((x - 0.3123)^2 - 1e-9)"), fails_with<InputError>("x = 0.312"));
  EXPECT_THAT(reading("set Nonlinearity = log(u)"), fails_with<InputError>("Nonlinearity is undefined"));
  EXPECT_NO_THROW(reading("set Source = sqrt(x) + abs(x - 0.3)/(1 + x)\nset Boundary value = t/(x - 0.5)")());
}

TEST(ParameterFile, ReadsFilesAsPeopleSaveThem) {
  const std::filesystem::path clean = source_path("params/cases/cubic_2d.prm");
  const std::string text = read_text(clean, 1 << 20);
  const ScratchFolder folder;
  for (const std::string& variant :
       {"\xEF\xBB\xBF" + text, boost::replace_all_copy(text, "\n", "\r\n"), boost::replace_all_copy(text, "\n", "\r"),
        boost::replace_all_copy(text, " ", "\t"), boost::to_upper_copy(text), boost::trim_copy(text),
        boost::replace_all_copy(text, "*cos", "* \\\n  cos"), "include " + clean.string()}) {
    write_file(folder / "ma vérité.prm", variant);
    EXPECT_EQ(problem_identity(ParameterFile::read(folder / "ma vérité.prm").interpret().problem),
              problem_identity(shipped_case("cubic_2d").problem))
        << variant;
  }
  write_file(folder / "loop.prm", "include loop.prm");
  EXPECT_THAT([&] { ParameterFile::read(folder / "loop.prm"); }, fails_with<InputError>("include itself"));
  EXPECT_THAT([&] { ParameterFile::read(folder / "none.prm"); }, fails_with<InputError>("none.prm", "No such file"));
}

TEST(ParameterFile, EffectiveValuesReproduceTheRun) {
  ParameterFile file = ParameterFile::read(source_path("params/cases/breather.prm"));
  file.set("problem/constants = L = 2, k = pi/L");
  file.set("Problem/Damping=k");
  file.set("Reference/Tolerance=1.23456789e-7");
  const Parameters again = ParameterFile::parse(file.text()).interpret();
  EXPECT_EQ(again.reference.tolerance, 1.23456789e-7);
  EXPECT_EQ(again.problem.damping.constant(), std::acos(0.0));
  EXPECT_EQ(problem_identity(again.problem), problem_identity(file.interpret().problem));
}

TEST(ParameterFile, TheTemplateHoldsTheDefaults) {
  EXPECT_EQ(ParameterFile::parse(parameter_template()).text(), ParameterFile::parse("").text());
  EXPECT_NO_THROW(ParameterFile::parse(parameter_template()).interpret());
}

TEST(Problem, IdentityIgnoresSpellingButNoValue) {
  const std::string stored = problem_identity(shipped_case("cubic_2d").problem);
  const auto difference = [&](const char* change) {
    return identity_difference(shipped_case("cubic_2d", {change}).problem, stored).value_or("none");
  };
  EXPECT_EQ(difference("Problem/Nonlinearity=(u ** 3.0)"), "none");
  EXPECT_EQ(difference("Training/Seed=4"), "none");
  EXPECT_THAT(difference("Problem/End time=1.0000001"), ::testing::HasSubstr("End time"));
  EXPECT_THAT(difference("Problem/Neumann boundaries=1"), ::testing::HasSubstr("Neumann"));
  EXPECT_THAT(difference("Problem/Upper corner=0.5, 1"), ::testing::HasSubstr("Domain"));
}

TEST(Files, AFailedWriteLeavesTheEarlierFile) {
  const ScratchFolder folder;
  write_file(folder / "results", "earlier");
  const auto fail_half_way = [](const std::filesystem::path& temporary) {
    write_file(temporary, "half");
    throw ComputationError("disk full");
  };
  EXPECT_THROW(write_atomically(folder / "results", fail_half_way), ComputationError);
  EXPECT_EQ(read_bytes(folder / "results", 100), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

} // namespace
} // namespace wavecert::testing
