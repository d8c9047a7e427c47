// Takes over the terminal, with curses.
#pragma once

#include "formats/terminal/screen.h"

namespace soroprof::terminal {

// Whether keys can be read from standard input, and a screen drawn on standard output.
bool has_full_screen();

// Until the reader quits. Throws Error if the terminal's type is unknown.
void run_full_screen(Navigator& navigator, Screen& screen, bool color);

}  // namespace soroprof::terminal
