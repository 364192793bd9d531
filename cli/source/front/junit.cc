#include "front/junit.h"

#include <wavecert/params/files.h>

#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <fmt/core.h>

namespace wavecert::cli {
namespace {

// XML cannot hold control characters or broken UTF-8, even escaped.
std::string printable(const std::string& raw) {
  std::string text = boost::locale::conv::utf_to_utf<char>(raw);
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' && byte != '\n'; }, ' ');
  return text;
}

} // namespace

void write_junit(const Options& options, const Outcome& outcome, double seconds) {
  boost::property_tree::ptree document;
  auto& suite = document.add("testsuites.testsuite", "");
  const std::string name = printable("wavecert." + options.case_file.stem().string());
  unsigned failures = 0, errors = 0;
  for (const Finding& finding : outcome.findings) {
    auto& test = suite.add("testcase", "");
    test.put("<xmlattr>.classname", name);
    test.put("<xmlattr>.name", finding.name);
    if (finding.status == ExitStatus::ok) {
      test.put("system-out", printable(finding.message));
      continue;
    }
    const bool is_failure = finding.status == ExitStatus::check_failed;
    ++(is_failure ? failures : errors);
    test.add(is_failure ? "failure" : "error", printable(outcome.summary))
        .put("<xmlattr>.message", printable(finding.message));
  }
  suite.put("<xmlattr>.name", name);
  suite.put("<xmlattr>.tests", outcome.findings.size());
  suite.put("<xmlattr>.failures", failures);
  suite.put("<xmlattr>.errors", errors);
  suite.put("<xmlattr>.time", fmt::format("{:.3f}", seconds));

  std::ostringstream xml;
  boost::property_tree::write_xml(xml, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  std::filesystem::create_directories(std::filesystem::absolute(options.junit).parent_path());
  write_file(options.junit, xml.str());
}

} // namespace wavecert::cli
