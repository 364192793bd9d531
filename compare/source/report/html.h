#pragma once

#include <string>
#include <vector>

namespace wavecert::compare::report {

/// A piece of a page. Strings convert to it as text, so markup gets in only through `raw` and `element`.
class Html {
public:
  Html() = default;
  Html(const std::string& text);
  Html(const char* text) : Html(std::string(text)) {}
  static Html raw(std::string markup);

  const std::string& markup() const { return markup_; }
  Html& operator+=(const Html& more);

private:
  std::string markup_;
};

Html operator+(Html first, const Html& second);

/// `tag` is the inside of the opening tag, such as "p class=note". It must not hold a user's text.
Html element(const std::string& tag, const Html& content);

using HtmlRow = std::vector<Html>;

/// Empty if there are no rows. The header may be empty.
Html table(const HtmlRow& header, const std::vector<HtmlRow>& rows);

/// Content that is folded away under a summary.
Html details(const Html& summary, const Html& content);

/// A word on a coloured ground. The tones are "good", "bad", "doubt" and "plain".
Html badge(const std::string& text, const std::string& tone);

/// Lesser text, on a line of its own.
Html aside(const Html& content);

} // namespace wavecert::compare::report
