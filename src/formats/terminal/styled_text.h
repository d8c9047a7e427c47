// Lines of text with styles. The printer turns the styles into ANSI codes, and the full screen into
// attributes of curses.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace soroprof::terminal {

enum class Style : std::uint8_t {
  plain,
  strong,
  quiet,
  contract,
  storage,
  good,
  warning,
  bad,
  bar
};

struct Piece {
  std::string text;  // Printable.
  Style style = Style::plain;
};

using Line = std::vector<Piece>;

}  // namespace soroprof::terminal
