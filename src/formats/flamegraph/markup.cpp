#include "formats/flamegraph/markup.h"

#include <fmt/format.h>

namespace soroprof {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string SvgImage::markup() const {
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img" aria-label="{3} of {4}">
<style>{6}</style>
<rect class="page" width="100%" height="100%"/>
<text class="title" x="{2:.0f}" y="26">{4}</text>
<text x="{2:.0f}" y="45">{5}</text>
{7}</svg>
)",
      width, height, margin, escape_markup(kind), escape_markup(title), escape_markup(subtitle),
      style, drawing);
}

}  // namespace soroprof
