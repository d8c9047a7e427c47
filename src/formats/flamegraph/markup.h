// Text inside HTML and SVG, and the frame that every SVG image has.
#pragma once

#include <string>
#include <string_view>

namespace soroprof {

std::string escape_markup(std::string_view text);

struct SvgImage {
  double width = 0;
  double height = 0;
  double margin = 0;
  // Text, which is escaped for it. Screen readers say the kind and then the title.
  std::string kind;
  std::string title;
  std::string subtitle;
  // It must style the classes `page`, which is the background, and `title`.
  std::string_view style;
  std::string drawing;  // Markup.

  [[nodiscard]] std::string markup() const;
};

}  // namespace soroprof
