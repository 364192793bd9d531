#include "fixtures.h"

#include "report/encoding.h"
#include "report/line_plot.h"

#include <wavecert/compare/verify.h>
#include <wavecert/params/ranks.h>

#include <fmt/core.h>

namespace wavecert::compare::report_tests {
namespace {

std::string report_of(const Results& results, const ScratchFolder& folder, const std::string& title = "case") {
  write_report(results, ParameterFile::parse(""), title, folder.path());
  return contents(folder / "report.html");
}

/// Calls `visit(across, up, value)` for each pixel of a map's data.
void for_each_pixel(const std::filesystem::path& file, const std::function<void(double, double, double)>& visit) {
  std::istringstream lines(contents(file));
  std::vector<double> across;
  for (std::string line; std::getline(lines, line);) {
    std::vector<double> numbers;
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, ',');)
      numbers.push_back(std::stod(cell));
    for (std::size_t column = 1; column < across.size(); ++column)
      visit(across[column], numbers.at(0), numbers.at(column));
    if (across.empty())
      across = numbers;
  }
  ASSERT_GT(across.size(), 50U);
}

TEST(Report, LeadsWithTheVerdictAndNeedsNoOtherFile) {
  const ScratchFolder folder;
  const Results results = made_up_results({"Dimension=2"}, "sin(pi*x)*y*cos(t)");
  const std::string page = report_of(results, folder);
  EXPECT_LT(page.find(headline(results).front().substr(0, 40)), page.find("<section"));
  EXPECT_EQ(occurrences(page, "<img"), 3U);
  EXPECT_EQ(occurrences(page, "src="), occurrences(page, "src=\"data:"));
  EXPECT_EQ(occurrences(page, "href="), occurrences(page, "href=#"));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("No figures"))));
  EXPECT_LT(page.size(), 600000U);
  EXPECT_THAT(page, HasSubstr(report::base64(contents(folder / "figures/fields.svg"))));
  EXPECT_THAT(contents(folder / "figures/bounds.svg"), AllOf(HasSubstr("Energy bound"), HasSubstr("Theorem 4.8")));
}

TEST(Report, SaysWhatEachBoundIsWorth) {
  const ScratchFolder folder;
  Results results = made_up_results({"Dimension=1"}, "x*cos(t)");
  const std::string page = report_of(results, folder);
  EXPECT_EQ(occurrences(page, "<small>uninformative</small>"), 1U);
  EXPECT_THAT(page, AllOf(HasSubstr(">10^400<"), HasSubstr(">2.5<"), HasSubstr("initial velocity, 75%"),
                          HasSubstr("the wave speed is not 1"), Not(HasSubstr("rigorous"))));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("Passed")), Not(HasSubstr("passed"))));

  results.bounds.front().bound.evidence = Evidence::rigorous;
  judge(results, {{"gate_max_error", 0.1, "the maximum error"}});
  EXPECT_THAT(report_of(results, folder), AllOf(HasSubstr("Passed"), HasSubstr("rigorous")));

  results.bounds.front().bound.log10 = -5;
  judge(results);
  EXPECT_THAT(report_of(results, folder), AllOf(HasSubstr("<header class=bad>"), HasSubstr(">violated<")));
}

TEST(Report, MapsHoldTheFieldsAndAreBlankOutsideTheDomain) {
  const ScratchFolder folder;
  report_of(made_up_results({"Dimension=2", "Domain=ball", "Center=1, 0", "Radius=2", "End time=4"}, "x + 2*y*t"),
            folder);
  for_each_pixel(folder / "figures/fields_1_2.csv", [](double x, double y, double value) {
    ASSERT_EQ(std::isnan(value), std::hypot(x - 1, y) > 2);
    ASSERT_FALSE(std::abs(value - (x + 2 * y)) > 1e-3);
  });
  for_each_pixel(folder / "figures/fields_3_4.csv",
                 [](double x, double, double value) { ASSERT_FALSE(std::abs(value - 0.03 * x) > 1e-5); });
}

TEST(Report, OneDimensionIsASpaceTimeMap) {
  const ScratchFolder folder;
  report_of(made_up_results({"Dimension=1", "End time=3"}, "x + 2*t"), folder);
  for_each_pixel(folder / "figures/fields_1_1.csv",
                 [](double t, double x, double value) { ASSERT_NEAR(value, x + 2 * t, 1e-3); });
}

TEST(Report, SlicesAvoidANodeAtTheCentre) {
  for (const unsigned dimension : {3U, 4U, 5U}) {
    const ScratchFolder folder;
    const std::string page = report_of(
        made_up_results({fmt::format("Dimension={}", dimension)}, fmt::format("sin(2*pi*x{})", dimension)), folder);
    EXPECT_THAT(page, AllOf(HasSubstr("The maps show the slice"), HasSubstr("worst_point.svg")));
    for_each_pixel(folder / "figures/fields_1_1.csv",
                   [](double, double, double value) { ASSERT_GT(std::abs(value), 0.9); });
  }
}

TEST(Report, DrawsFieldsThatAreZeroOrNotFinite) {
  for (const char* solution : {"0", "log(x - 0.5)", "1e300*x"}) {
    const ScratchFolder folder;
    EXPECT_THAT(report_of(made_up_results({"Dimension=1"}, solution), folder), Not(HasSubstr("No figures")))
        << solution;
  }
}

TEST(Report, ShowsWhatSolveAndTrainComputed) {
  const Parameters parameters = shipped_case("sine_gordon_1d", {"Problem/End time=0.2", "Reference/Tolerance=1e-3",
                                                                "Network/Hidden layers=4", "Training/Iterations=3"});
  const ScratchFolder solved, trained;
  EXPECT_THAT(report_of(solve(parameters), solved),
              AllOf(HasSubstr("<h2>Reference"), HasSubstr("fields.svg"), Not(HasSubstr("<h2>Training"))));
  EXPECT_THAT(report_of(train(parameters), trained),
              AllOf(HasSubstr("training.svg"), HasSubstr("<h2>Assumptions"), Not(HasSubstr("<h2>Reference"))));
}

TEST(Report, UsersTextStaysText) {
  const ScratchFolder folder;
  const std::string text = "<b>&#x \"q\" `touch ran` '`touch ran`' @a x_1^2 50%s\nprint 1 \\";
  Results results = made_up_results({"Dimension=1"}, "x");
  results.diagnosis = {text};
  results.bounds.front().title = text;
  const std::string page = report_of(results, folder, text);
  EXPECT_THAT(
      page, AllOf(Not(HasSubstr("<b>&#x")), HasSubstr("&lt;b&gt;&amp;#x &quot;q&quot;"), Not(HasSubstr("No figures"))));

  const report::Axis axis{text, report::Scale::linear, {{1, "`touch ran` 5%s_1"}}};
  const report::Drawings drawings = report::draw(
      {report::line_figure("text", "", {{text, axis, {text}, {{text, 1, report::Stroke::marked, {{1, 1}}}}}})},
      folder.path());
  ASSERT_EQ(drawings.failure, "");
  EXPECT_THAT(drawings.svg.at("text"), HasSubstr(">`touch ran` 5%s_1</text>"));
  // The title, both axes and the key.
  EXPECT_EQ(occurrences(drawings.svg.at("text"),
                        ">&lt;b>&amp; #x \"q\" `touch ran` ’`touch ran`’ @a x_1^2 50%s print 1 \\</text>"),
            4U);
}

TEST(Report, CsvCellsAreNeitherSplitNorFormulas) {
  EXPECT_EQ(report::csv_line({"80, 80", "a\"b", "=1+1", "-x", "-1e-3", ""}),
            "\"80, 80\",\"a\"\"b\",'=1+1,'-x,-1e-3,\n");
}

TEST(Report, IsStillWrittenWithoutGnuplot) {
  const ScratchFolder folder;
  const char* original = std::getenv("PATH");
  const std::string path = original ? original : "";
  setenv("PATH", folder.path().c_str(), 1);
  const std::string page = report_of(made_up_results({"Dimension=1"}, "x"), folder);
  setenv("PATH", path.c_str(), 1);
  EXPECT_THAT(page, AllOf(HasSubstr("gnuplot-nox"), HasSubstr("Energy bound"), Not(HasSubstr("<img"))));
  EXPECT_TRUE(exists(folder / "figures/fields.gp"));
}

TEST(Report, OnlyTheFirstRankWrites) {
  const ScratchFolder folder;
  const Results results = made_up_results({"Dimension=1"}, "x");
  const RankScope second({1, 2});
  write_report(results, ParameterFile::parse(""), "case", folder.path());
  write_vtu(results, folder.path());
  EXPECT_TRUE(is_empty(folder.path()));
}

} // namespace
} // namespace wavecert::compare::report_tests
