#include "support.h"

#include <wavecert/params/files.h>
#include <wavecert/params/probe_table.h>

namespace wavecert::testing {
namespace {

Points table_points(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder / "points.csv", text);
  return read_probe_table(folder / "points.csv", parameters_with({}).problem);
}

TEST(ProbeTable, ReadsTablesAsPeopleSaveThem) {
  const Points clean{{0.25, 0.5}, {1, 0}};
  for (const char* text : {"x,t\n0.25,0.5\n1,0\n", "\xEF\xBB\xBFx,t\r\n0.25,0.5\r\n\r\n1,0", "T;X\n0,5;0,25\n;\n0;1\n",
                           "Values at x and t\n\nname,t,x\n\"a, b\",0.5,0.25\nc,0,1\n", "x\tt\n0,25\t.5\n1\t0\n",
                           "id,x,t\n#1,0.25,0.5\n# left, then right\n#note\n#2,1,0\n", "# x t\n2.5e-01  +0.5\n1 0\n",
                           "\"x\",\"t\"\n\"0,25\",\"0,5\"\n1,0\n", ",x1, t,\n0,0.25, 0.5,\n1,1, 0,\n"})
    EXPECT_TRUE((table_points(text) == clean).all()) << text;
}

TEST(ProbeTable, NamesTheRowAndTheCause) {
  const auto reading_table = [](const char* text) { return [=] { table_points(text); }; };
  EXPECT_THAT(reading_table("x,t\n0,0\n\n1.5,0\n"), fails_with<InputError>("row 4", "outside", "x = 1.5"));
  EXPECT_THAT(reading_table("x,t\n0,2\n"), fails_with<InputError>("row 2", "outside"));
  EXPECT_THAT(reading_table("x,t\n0,25,0,5\n"), fails_with<InputError>("row 2", "decimal commas"));
  EXPECT_THAT(reading_table("x,t,u\n0,25,0\n0,25,0,5\n"), fails_with<InputError>("row 2"));
  EXPECT_THAT(reading_table("x,t\nnan,0\n"), fails_with<InputError>("row 2", "not a number"));
  EXPECT_THAT(reading_table("x,t\n0,0\n#N/A,0\n"), fails_with<InputError>("row 3", "not a number"));
  EXPECT_THAT(reading_table("0,0\n"), fails_with<InputError>("columns x,t"));
  EXPECT_THAT(reading_table("x,x,t\n0,1,0\n"), fails_with<InputError>("once"));
}

TEST(ProbeTable, WrittenNumbersReadBackExactly) {
  const Points points = random_points(parameters_with({}).problem, 100);
  EXPECT_TRUE((table_points(probe_table_text(points, {{"u", points.col(0).sqrt()}})) == points).all());
}

} // namespace
} // namespace wavecert::testing
