#include "report/page.h"

#include "report/encoding.h"

#include <wavecert/params/files.h>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace wavecert::compare::report {
namespace {

constexpr const char* style_sheet = R"(
*{box-sizing:border-box}
body{margin:0;background:#f3f5f8;color:#1f2430;font:15px/1.5 system-ui,"Segoe UI",Helvetica,Arial,sans-serif}
main{max-width:1056px;margin:0 auto;padding:28px 20px 48px}
h1{margin:0 0 14px;font-size:26px;overflow-wrap:anywhere}
h1 span{color:#667085;font-weight:400;margin-right:.5em}
h2{margin:0 0 12px;font-size:19px}h3{margin:20px 0 0;font-size:15px}
a{color:#0b63a5;text-decoration:none}a:hover{text-decoration:underline}
p{margin:8px 0}ul{margin:8px 0;padding-left:20px}
small{display:block;color:#667085;font-size:12.5px;font-weight:400}
header,section{background:#fff;border:1px solid #e1e5eb;border-radius:10px;padding:22px 27px;margin-bottom:16px}
.good{--ink:#0a6b47;--ground:#dff4ea}.bad{--ink:#b3261e;--ground:#fde4e1}
.doubt{--ink:#8a5a00;--ground:#fdf0cf}.plain{--ink:#33506e;--ground:#e6edf5}
header{border-top:5px solid var(--ink)}
header p:first-of-type{font-size:22px;line-height:1.35;font-weight:600;margin-top:12px}
.badge{color:var(--ink);background:var(--ground);border-radius:99px;padding:2px 10px;font-size:13px;font-weight:600;
white-space:nowrap}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(190px,1fr));gap:12px;margin-top:18px}
.tiles div{background:#f6f8fa;border-radius:8px;padding:12px 16px;font-size:13px;color:#4b5563}
.tiles b{display:block;font-size:26px;line-height:1.35;color:#1f2430}
nav{display:flex;flex-wrap:wrap;gap:4px 20px;margin:0 4px 16px;font-size:14px}
.scroll{overflow-x:auto;margin:12px 0}
table{border-collapse:collapse;width:100%;font-size:14px;font-variant-numeric:tabular-nums}
th,td{text-align:left;vertical-align:top;padding:7px 16px 7px 0;border-bottom:1px solid #edf0f4}
th{color:#667085;font-size:12.5px;font-weight:600;border-color:#cfd5de;vertical-align:bottom}
tr:last-child td{border:0}.numeral{white-space:nowrap}
figure{margin:14px 0 20px}figure img{width:100%;min-width:640px;height:auto;display:block}
figcaption{color:#4b5563;font-size:13.5px}
.shares{display:flex;width:170px;height:8px;border-radius:4px;overflow:hidden;margin-top:4px;background:#e6eaf0}
.equation{font:italic 19px Georgia,"Times New Roman",serif}
code,pre{font:13px/1.5 ui-monospace,Menlo,Consolas,monospace;overflow-wrap:anywhere}
pre{background:#f6f8fa;border-radius:8px;padding:14px;overflow-x:auto}
details{margin:6px 0}summary{cursor:pointer;color:#0b63a5;font-size:14px}
@media(max-width:640px){main{padding:14px 8px}header,section{padding:16px 14px}}
@media print{body{background:#fff}nav{display:none}figure,tr{break-inside:avoid}*{print-color-adjust:exact}}
)";

Html banner_html(const Banner& banner) {
  Html content = badge(banner.verdict, banner.tone), tiles;
  for (const std::string& sentence : banner.sentences)
    content += element("p", boost::replace_all_copy(sentence, "H1(0,T;L2)", "H¹(0,T;L²)"));
  for (const Tile& tile : banner.tiles)
    tiles += element("div", tile.label + element("b", tile.value) + aside(tile.note));
  if (!banner.tiles.empty())
    content += element("div class=tiles", tiles);
  return element("h1", element("span", "wavecert") + banner.title) + element("header class=" + banner.tone, content);
}

/// An image, unlike inline SVG, shares no identifiers with the page and can run nothing.
Html figure_html(const Figure& figure, const Drawings& drawings) {
  const auto svg = drawings.svg.find(figure.name);
  if (svg == drawings.svg.end())
    return {};
  const Html image =
      Html::raw(fmt::format(R"(<img width={:.0f} height={:.0f} alt="{}" src="{}">)", figure.width, figure.height,
                            Html(figure.caption).markup(), "data:image/svg+xml;base64," + base64(svg->second)));
  const Html files = aside(fmt::format("figures/{0}.svg, drawn by {0}.gp from {0}_*.csv", figure.name));
  return element("figure", element("div class=scroll", image) + element("figcaption", figure.caption + files));
}

} // namespace

void Page::section(const std::string& heading) {
  sections_.push_back({heading});
}

void Page::add(const Html& content) {
  if (!content.markup().empty())
    sections_.back().blocks.emplace_back(content);
}

void Page::add(Figure figure) {
  if (figure.commands.empty())
    return;
  sections_.back().blocks.emplace_back(figures_.size());
  figures_.push_back(std::move(figure));
}

void Page::add_provenance(const std::string& parameters) {
  section("Parameters and versions");
  add(details("Every effective parameter", element("pre", parameters)));
  add(aside(fmt::format("wavecert {}, built with {}.", WAVECERT_VERSION, WAVECERT_BUILT_WITH)));
}

void Page::write(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  const Drawings drawings = draw(figures_, folder / "figures");
  std::erase_if(sections_, [](const Part& part) { return part.blocks.empty(); });
  Html links, body;
  if (!drawings.failure.empty())
    body += element("section", badge("No figures", "doubt") + " " + drawings.failure);
  for (std::size_t index = 0; index < sections_.size(); ++index) {
    Html content = element("h2", sections_[index].heading);
    for (const auto& block : sections_[index].blocks)
      content += std::holds_alternative<Html>(block) ? std::get<Html>(block)
                                                     : figure_html(figures_[std::get<std::size_t>(block)], drawings);
    links += element(fmt::format("a href=#section{}", index), sections_[index].heading);
    body += element(fmt::format("section id=section{}", index), content) + "\n";
  }
  write_file(folder / "report.html",
             fmt::format(R"(<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width,initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none';img-src data:;style-src 'unsafe-inline'">
{}
<style>{}</style>
{}
</html>
)",
                         element("title", banner_.title + " · wavecert").markup(), style_sheet,
                         element("main", banner_html(banner_) + element("nav", links) + body).markup()));
}

} // namespace wavecert::compare::report
