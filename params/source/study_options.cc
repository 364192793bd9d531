#include <wavecert/params/errors.h>
#include <wavecert/params/study_options.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <array>

namespace wavecert {
namespace {

std::vector<std::string> sweep_parts(const std::string& text, const char* separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separator));
  for (std::string& part : parts)
    boost::trim(part);
  return parts;
}

Sweep parse_sweep(const std::string& text) {
  Sweep sweep;
  if (boost::trim_copy(text).empty())
    return sweep;
  for (const std::string& part : sweep_parts(text, "|")) {
    const std::size_t equals = part.find('=');
    const std::string key = boost::trim_copy(part.substr(0, equals));
    if (equals == std::string::npos || key.find('/') == std::string::npos)
      throw InputError(fmt::format("'{}' does not name a parameter and its values. Write Section/Key = value; value, "
                                   "such as Reference/Cells = 2; 4; 8.",
                                   part));
    const std::vector<std::string> values = sweep_parts(part.substr(equals + 1), ";");
    if (std::ranges::count(values, "") > 0)
      throw InputError(fmt::format("{} has an empty value. Put one value between each two semicolons.", key));
    if (sweep.keys.empty())
      sweep.steps.resize(values.size());
    if (values.size() != sweep.steps.size())
      throw InputError(fmt::format("{} has {} values and {} has {}. Parameters that change together need as many each.",
                                   sweep.keys.front(), sweep.steps.size(), key, values.size()));
    sweep.keys.push_back(key);
    for (std::size_t step = 0; step < values.size(); ++step)
      sweep.steps[step].push_back(values[step]);
  }
  return sweep;
}

std::string sweep_text(const Sweep& sweep) {
  std::string text;
  for (std::size_t key = 0; key < sweep.keys.size(); ++key) {
    text += (key == 0 ? "" : " | ") + sweep.keys[key];
    for (std::size_t step = 0; step < sweep.steps.size(); ++step)
      text += (step == 0 ? " = " : "; ") + sweep.steps[step][key];
  }
  return text;
}

void declare_sweep(Section& section, const char* name, Sweep& sweep, const char* documentation) {
  section.key({name, documentation, "Section/Key = value; value; ...", sweep_text(sweep),
               [&sweep](const std::string& text) { sweep = parse_sweep(text); }});
}

} // namespace

void declare(Section& section, StudyOptions& options) {
  section.text("Title", options.title, "The heading of the study's report.");
  section.choice<StudyCommand>(
      "Command", options.command,
      {{"verify", StudyCommand::verify}, {"solve", StudyCommand::solve}, {"train", StudyCommand::train}},
      "What each run does. Series may vary it, as Study/Command.");
  declare_sweep(section, "Sweep", options.sweep,
                "The parameter along the horizontal axis and its values, such as Network/Hidden layers = 20, 20; "
                "40, 40. A vertical bar joins several parameters that change together.");
  declare_sweep(section, "Series", options.series,
                "Written like Sweep. The whole sweep is run for each of these values, as a curve of its own.");
  section.count("Seeds", options.seeds, 1, 1000, "How often each training is run, with seeds from Training/Seed up.");
  section.choice<StudyAbscissa>("Abscissa", options.abscissa,
                                {{"parameter", StudyAbscissa::parameter},
                                 {"points", StudyAbscissa::points},
                                 {"unknowns", StudyAbscissa::unknowns}},
                                "What plots and orders of convergence refer to: the first parameter of Sweep, the "
                                "number of training points, or the unknowns of the reference.");
  section.number("Yardstick tolerance", options.yardstick_tolerance, 1e-13, 0.1,
                 "Runs of solve and train are measured against a reference of this tolerance. With auto they are "
                 "measured against the exact solution, if there is one.");
}

const char* name(StudyCommand command) {
  return std::array{"verify", "solve", "train"}[static_cast<unsigned>(command)];
}

} // namespace wavecert
