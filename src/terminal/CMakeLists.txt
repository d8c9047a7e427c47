# Only the wide-character build draws UTF-8. On macOS the system's one library is that build.
pkg_search_module(curses REQUIRED IMPORTED_TARGET ncursesw ncurses)
add_part(USES report LIBRARIES PkgConfig::curses)
