#include "report/gnuplot.h"

#include "report/encoding.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace wavecert::compare::report {
namespace {

constexpr std::uintmax_t max_drawing_bytes = 1U << 28;
constexpr const char* log_name = "gnuplot.log";

std::string script(const Figure& figure) {
  return fmt::format(R"(# To draw {0}.svg again, run "gnuplot {0}.gp" in this folder.
reset
set encoding utf8
set terminal svg size {1:.0f},{2:.0f} dynamic font 'Helvetica,Arial,sans-serif,13' rounded background 'white'
set output '{0}.svg'
set datafile separator comma
set border linecolor '#8a93a0'
set tics out nomirror scale 0.4,0.2 textcolor '#4b5563' font ',12'
set xtics offset 0,0.3
set key Left reverse samplen 2 font ',12'
set multiplot
{3}unset multiplot
unset output
)",
                     figure.name, figure.width, figure.height, figure.commands);
}

void write_draft(const std::filesystem::path& path, const std::string& contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file)
    throw ComputationError(fmt::format("Cannot write {}: {}.", path.string(), std::strerror(errno)));
}

/// Runs gnuplot in `folder`, without a shell and without the user's settings. Returns what went wrong.
std::string run_gnuplot(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.insert(arguments.begin(), {"gnuplot", "--default-settings"});
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log_name, O_WRONLY | O_CREAT, 0644);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, "gnuplot", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return fmt::format("gnuplot could not be started ({}). Install it: Debian's package is gnuplot-nox.",
                       std::strerror(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return {};
  return "gnuplot failed. " + read_bytes(folder / log_name, max_drawing_bytes);
}

} // namespace

std::string quoted_text(const std::string& text) {
  // Inside single quotes gnuplot expands nothing, so it is enough that the text cannot end the string or the line.
  std::string safe = boost::replace_all_copy(one_line(text), "'", "’");
  boost::replace_all(safe, "&#", "& #"); // the SVG terminal copies character references unescaped
  return "'" + safe + "'";
}

std::string plain_text(const std::string& text) {
  return quoted_text(text) + " noenhanced";
}

std::string key_entry(const Figure& figure, const std::string& text, Pixel pixel) {
  return fmt::format("title {} at {} noenhanced", quoted_text(text), screen_position(figure, pixel));
}

std::string screen_position(const Figure& figure, Pixel pixel) {
  return fmt::format("screen {:.4f}, screen {:.4f}", pixel.x / figure.width, 1 - pixel.y / figure.height);
}

std::string set_frame(const Figure& figure, Pixel corner, double width, double height) {
  return fmt::format("\nset margins at screen {:.4f}, at screen {:.4f}, at screen {:.4f}, at screen {:.4f}\n",
                     corner.x / figure.width, (corner.x + width) / figure.width,
                     1 - (corner.y + height) / figure.height, 1 - corner.y / figure.height);
}

Drawings draw(const std::vector<Figure>& figures, const std::filesystem::path& folder) {
  Drawings drawings;
  if (figures.empty())
    return drawings;

  // Files get their place only once they are whole.
  const std::filesystem::path drafts = folder / ".drafts";
  std::filesystem::remove_all(drafts);
  std::filesystem::create_directories(drafts);
  std::vector<std::string> scripts;
  for (const Figure& figure : figures) {
    scripts.push_back(figure.name + ".gp");
    write_draft(drafts / scripts.back(), script(figure));
    for (const auto& [file, contents] : figure.data)
      write_draft(drafts / file, contents);
  }
  drawings.failure = run_gnuplot(scripts, drafts);

  for (const Figure& figure : figures) {
    const auto keep = [&](const std::string& file) { std::filesystem::rename(drafts / file, folder / file); };
    keep(figure.name + ".gp");
    for (const auto& [file, contents] : figure.data)
      keep(file);
    const std::string picture = figure.name + ".svg";
    std::string svg = exists(drafts / picture) ? read_bytes(drafts / picture, max_drawing_bytes) : "";
    if (drawings.failure.empty() && svg.find("</svg>") != std::string::npos) {
      keep(picture);
      drawings.svg[figure.name] = std::move(svg);
    } else {
      std::filesystem::remove(folder / picture); // an earlier one would not match the new data
    }
  }
  if (drawings.failure.empty() && drawings.svg.size() < figures.size())
    drawings.failure = "gnuplot did not finish them. The disk may be full.";
  std::filesystem::remove_all(drafts);
  return drawings;
}

} // namespace wavecert::compare::report
