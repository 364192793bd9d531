// deal.II's ParameterHandler reads the same syntax, but it keeps no line numbers for values, and linking it would make
// training and every input error wait for deal.II.
#include "reader/declarations.h"
#include "words.h"

#include <wavecert/params/errors.h>
#include <wavecert/params/files.h>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <sstream>
#include <utility>

namespace wavecert {
namespace {

using Entries = std::map<std::string, ParameterFile::Entry>;

constexpr std::uintmax_t max_parameter_bytes = 4 << 20;
constexpr unsigned max_includes = 64;

template <class Work>
void at_place(const std::string& place, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

std::string without_comment(std::string line) {
  for (std::size_t mark = line.find('#'); mark != std::string::npos; mark = line.find('#', mark)) {
    if (mark == 0 || line[mark - 1] != '\\')
      return line.substr(0, mark);
    line.erase(mark - 1, 1);
  }
  return line;
}

class StatementReader {
public:
  Entries read(const std::string& text, const std::filesystem::path& name) {
    read_lines(text, name);
    if (section_)
      throw InputError(fmt::format("{}: subsection {} is not closed. Add a line 'end'.", opened_at_, section_->name()));
    return std::move(entries_);
  }

private:
  void read_lines(const std::string& text, const std::filesystem::path& name) {
    std::istringstream lines(boost::replace_all_copy(text, "\u00a0", " "));
    Entries own;
    unsigned number = 0;
    for (std::string line; std::getline(lines, line);) {
      const std::string place = fmt::format("{}:{}", name.string(), ++number);
      std::string statement = trimmed(without_comment(line));
      while (statement.ends_with('\\') && std::getline(lines, line)) {
        ++number;
        statement.pop_back();
        statement += trimmed(without_comment(line));
      }
      if (!statement.empty())
        at_place(place, [&] { read_statement(statement, {"", place, name.parent_path()}, own); });
    }
  }

  void read_statement(const std::string& statement, ParameterFile::Entry entry, Entries& own) {
    const std::size_t gap = std::min(statement.find_first_of(" \t"), statement.size());
    const std::string keyword = folded(statement.substr(0, gap)), rest = trimmed(statement.substr(gap));
    if (keyword == "subsection") {
      if (section_)
        throw InputError(fmt::format("subsection {} is still open. Add a line 'end' above.", section_->name()));
      section_ = &declarations_.section(rest);
      opened_at_ = entry.place;
    } else if (keyword == "end" && rest.empty()) {
      if (!std::exchange(section_, nullptr))
        throw InputError("this 'end' closes no subsection. Remove it.");
    } else if (keyword == "include") {
      if (++includes_ > max_includes)
        throw InputError(fmt::format("more than {} files are included. Merge some.", max_includes));
      const std::filesystem::path file = entry.folder / rest;
      const std::string text = read_text(file, max_parameter_bytes);
      if (!open_files_.insert(canonical(file)).second)
        throw InputError(fmt::format("{} would include itself. Remove this line.", file.string()));
      read_lines(text, file);
      open_files_.erase(canonical(file));
    } else if (const std::size_t equals = rest.find('='); keyword == "set" && equals != std::string::npos) {
      if (!section_)
        throw InputError("this key is outside every subsection. Put it between 'subsection Problem' and 'end'.");
      const std::string path = declarations_.key_path(*section_, trimmed(rest.substr(0, equals)));
      entry.text = trimmed(rest.substr(equals + 1));
      if (const Entry& first = own.try_emplace(path, entry).first->second; first.text != entry.text)
        throw InputError(fmt::format("{} already has another value, at {}. Remove one.", path, first.place));
      entries_[path] = std::move(entry);
    } else
      throw InputError(fmt::format("cannot read '{:.60}'. A line is 'subsection NAME', 'set KEY = VALUE', 'end' or "
                                   "'include FILE'; a value continues after a final \\.",
                                   statement));
  }

  using Entry = ParameterFile::Entry;
  Declarations declarations_;
  Entries entries_;
  const Section* section_ = nullptr;
  std::string opened_at_;
  unsigned includes_ = 0;
  std::set<std::filesystem::path> open_files_;
};

std::string effective_text(const std::string& path, const Section::Key& key, const ParameterFile::Entry* entry) {
  if (entry && path == mesh_file_path && !entry->text.empty())
    return std::filesystem::absolute(entry->folder / entry->text).lexically_normal();
  return entry ? entry->text : key.default_text;
}

} // namespace

ParameterFile ParameterFile::read(const std::filesystem::path& file) {
  ParameterFile parameters = parse(read_text(file, max_parameter_bytes), file);
  if (parameters.entries_.empty())
    throw InputError(
        fmt::format("{}: the file sets nothing. 'wavecert template' prints one to start from.", file.string()));
  return parameters;
}

ParameterFile ParameterFile::parse(const std::string& text, const std::filesystem::path& name) {
  ParameterFile parameters;
  parameters.name_ = name;
  parameters.entries_ = StatementReader().read(text, name);
  return parameters;
}

void ParameterFile::set(const std::string& assignment, const std::string& place) {
  at_place(place, [&] {
    const std::size_t equals = assignment.find('='), slash = assignment.find('/');
    if (equals == std::string::npos || slash > equals || assignment.find('\n') != std::string::npos)
      throw InputError(fmt::format("cannot read '{:.60}'. Write 'Section/Key=value', on one line.", assignment));
    const Declarations declarations;
    const std::string path = declarations.key_path(declarations.section(assignment.substr(0, slash)),
                                                   trimmed(assignment.substr(slash + 1, equals - slash - 1)));
    entries_[path] = {trimmed(assignment.substr(equals + 1)), place, {}};
  });
}

const ParameterFile::Entry* ParameterFile::find(const std::string& path) const {
  const auto entry = entries_.find(path);
  return entry == entries_.end() ? nullptr : &entry->second;
}

Parameters ParameterFile::interpret() const {
  Declarations declarations;
  for (const Section& section : declarations.sections())
    for (const Section::Key& key : section.keys()) {
      const std::string path = section.name() + "/" + key.name;
      const Entry* entry = find(path);
      at_place((entry ? entry->place : name_.string()) + ": " + key.name,
               [&] { key.read(effective_text(path, key, entry)); });
    }
  return std::move(declarations.parameters);
}

std::string ParameterFile::text() const {
  std::string lines;
  const Declarations declarations;
  for (const Section& section : declarations.sections()) {
    lines += fmt::format("{}subsection {}\n", lines.empty() ? "" : "\n", section.name());
    for (const Section::Key& key : section.keys()) {
      const std::string path = section.name() + "/" + key.name;
      const std::string value = boost::replace_all_copy(effective_text(path, key, find(path)), "#", "\\#");
      lines += fmt::format("  set {:20} ={}{}\n", key.name, value.empty() ? "" : " ", value);
    }
    lines += "end\n";
  }
  return lines;
}

} // namespace wavecert
