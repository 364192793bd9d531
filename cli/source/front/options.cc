#include "front/options.h"

#include <boost/program_options.hpp>
#include <fmt/format.h>

#include <sstream>

namespace wavecert::cli {
namespace {

namespace po = boost::program_options;

const std::vector<std::pair<std::string, std::string>> command_list{
    {"verify", "reference, network, errors, bounds, verdict"},
    {"solve", "the finite-element reference alone"},
    {"train", "the network alone"},
    {"study", "a convergence study, from subsection Study"},
    {"theory", "the paper's assumptions and a-priori sizes"},
    {"template", "print a commented parameter file with every default"}};

// An option that a command would ignore is refused: a gate that checks nothing must not look like a pass.
const std::map<std::string, std::vector<std::string>> commands_of_option{
    {"probe", {"verify", "solve", "train"}},  {"vtu", {"verify", "solve", "train"}},
    {"model", {"verify", "train", "theory"}}, {"reference", {"verify", "solve", "theory"}},
    {"max-error", {"verify", "train"}},       {"baseline", {"verify", "train"}},
    {"resume", {"verify", "train"}},          {"markdown", {"template"}}};

// Through a string, since Boost would cut a path at its first space.
auto* path_value(std::filesystem::path& target, const char* name) {
  return po::value<std::string>()->value_name(name)->notifier([&target](const std::string& text) {
    if (text.empty())
      throw InputError("a file name on the command line is empty. Give the name, or leave the option out.");
    target = text;
  });
}

po::options_description describe(Options& options) {
  po::options_description all("Options", 100);
  auto add = all.add_options();
  add("output,o", path_value(options.output, "DIR"), "where results go; by default a folder named after the case");
  add("set", po::value(&options.assignments)->value_name("'Section/Key=value'"), "override the file; repeatable");
  add("probe", path_value(options.probe, "POINTS.csv"), "write u and u_t at these points to probe.csv");
  add("model", path_value(options.model, "FILE"), "use this ONNX or torch.save network instead of training one");
  add("reference", path_value(options.reference, "FILE"), "reuse a stored reference.h5");
  add("max-error", po::value<double>()->value_name("E")->notifier([&](double limit) { options.max_error = limit; }),
      "pass only if the H1(0,T;L2) error is at most E");
  add("baseline", path_value(options.baseline, "results.json"),
      "pass only if the error is within Comparison/Baseline tolerance of this earlier one");
  add("junit", path_value(options.junit, "FILE"), "write the checks as JUnit XML");
  add("vtu", po::bool_switch(&options.vtu), "write VTU files and a .pvd for ParaView");
  add("resume", po::bool_switch(&options.resume), "continue training from the checkpoint in the output folder");
  add("threads", po::value<int>()->value_name("N")->notifier([&](int count) {
    if (count < 1)
      throw InputError("--threads must be at least 1. Leave it out to use all cores.");
    options.threads = count;
  }),
      "default: all cores");
  add("device", po::value(&options.device)->value_name("cpu|cuda"), "where to train; default: cpu");
  add("markdown", po::bool_switch(&options.markdown), "with template: print the manual's page instead");
  add("quiet,q", po::bool_switch(&options.quiet), "show no progress");
  add("help,h", "show this text");
  add("version", "show the version");
  return all;
}

void check_combination(const Options& options, const po::variables_map& given) {
  if (std::none_of(command_list.begin(), command_list.end(),
                   [&](const auto& each) { return each.first == options.command; }))
    throw InputError(
        fmt::format("{}. Use verify, solve, train, study, theory or template; --help says more.",
                    options.command.empty() ? "no command is given" : "unknown command '" + options.command + "'"));
  if (options.case_file.empty() != (options.command == "template"))
    throw InputError(options.case_file.empty()
                         ? fmt::format("no parameter file is given. Write: wavecert {} CASE.prm", options.command)
                         : "template takes no file. Write: wavecert template > CASE.prm");
  for (const auto& [option, commands] : commands_of_option)
    if (given.count(option) != 0 && !given[option].defaulted() &&
        std::find(commands.begin(), commands.end(), options.command) == commands.end())
      throw InputError(fmt::format("--{} has no meaning for {}. Use it with {}.", option, options.command,
                                   fmt::join(commands, " or ")));
  if (options.resume && !options.model.empty())
    throw InputError("--resume continues training, which --model replaces. Leave out one of them.");
  if (options.device != "cpu" && options.device != "cuda")
    throw InputError(fmt::format("unknown device '{}'. Use cpu or cuda.", options.device));
}

} // namespace

Options parse_options(int count, const char* const* arguments) {
  Options options;
  po::options_description all = describe(options);
  all.add_options()("command", po::value(&options.command))("case", path_value(options.case_file, "CASE.prm"));
  po::variables_map given;
  try {
    po::store(po::command_line_parser(count, arguments)
                  .options(all)
                  .positional(po::positional_options_description().add("command", 1).add("case", 1))
                  .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                  .run(),
              given);
    po::notify(given);
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}. 'wavecert --help' lists the options.", error.what()));
  }
  if (given.count("help") != 0 || given.count("version") != 0)
    options.command = given.count("help") != 0 ? "help" : "version";
  else
    check_combination(options, given);
  if (options.output.empty())
    options.output =
        options.case_file.has_extension() ? options.case_file.stem() : options.case_file.stem() += "-results";
  return options;
}

std::string help_text() {
  std::ostringstream text;
  text << "wavecert tells how wrong a neural network solution of a semilinear wave equation is.\n\n"
          "Usage: wavecert COMMAND CASE.prm [OPTION...]\n\nCommands:\n";
  for (const auto& [command, meaning] : command_list)
    text << fmt::format("  {:10}{}\n", command, meaning);
  Options unused;
  text << '\n'
       << describe(unused)
       << "\nExit status: 0 no check failed; 1 a check failed; 2 bad input; 3 the computation failed, or could not "
          "decide.\n";
  return text.str();
}

} // namespace wavecert::cli
