#include "report/html.h"

namespace wavecert::compare::report {
namespace {

Html table_row(const std::string& cell_tag, const HtmlRow& cells) {
  Html content;
  for (const Html& cell : cells)
    content += element(cell_tag, cell);
  return element("tr", content) + "\n";
}

} // namespace

Html::Html(const std::string& text) {
  for (const char letter : text)
    switch (letter) {
    case '&': markup_ += "&amp;"; break;
    case '<': markup_ += "&lt;"; break;
    case '>': markup_ += "&gt;"; break;
    case '"': markup_ += "&quot;"; break;
    default: markup_ += letter;
    }
}

Html Html::raw(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html operator+(Html first, const Html& second) {
  first += second;
  return first;
}

Html element(const std::string& tag, const Html& content) {
  return Html::raw("<" + tag + ">" + content.markup() + "</" + tag.substr(0, tag.find(' ')) + ">");
}

Html table(const HtmlRow& header, const std::vector<HtmlRow>& rows) {
  if (rows.empty())
    return {};
  Html content = header.empty() ? Html() : table_row("th", header);
  for (const HtmlRow& row : rows)
    content += table_row("td", row);
  return element("div class=scroll", element("table", content));
}

Html details(const Html& summary, const Html& content) {
  return element("details", element("summary", summary) + content);
}

Html badge(const std::string& text, const std::string& tone) {
  return element("span class=\"badge " + tone + '"', text);
}

Html aside(const Html& content) {
  return content.markup().empty() ? content : element("small", content);
}

} // namespace wavecert::compare::report
