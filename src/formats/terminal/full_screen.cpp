#include "formats/terminal/full_screen.h"

#include <langinfo.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <clocale>
#include <cwchar>

#include "base/error.h"
#include "base/files.h"

// Its macros would take names such as `move` and `erase`.
#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

#include <algorithm>

namespace soroprof::terminal {
namespace {

constexpr std::pair<int, std::string_view> key_names[] = {
    {KEY_UP, "up"},         {KEY_DOWN, "down"},     {KEY_LEFT, "left"},
    {KEY_RIGHT, "right"},   {KEY_PPAGE, "page-up"}, {KEY_NPAGE, "page-down"},
    {KEY_HOME, "home"},     {KEY_END, "end"},       {KEY_ENTER, "enter"},
    {'\n', "enter"},        {'\r', "enter"},        {0x1b, "escape"},
    {0x7f, "backspace"},    {'\b', "backspace"},    {KEY_BACKSPACE, "backspace"},
    {KEY_RESIZE, "resize"},
};

struct Look {
  attr_t attributes;
  short color;
};

// By Style.
constexpr std::array<Look, 9> looks = {{{A_NORMAL, -1},
                                        {A_BOLD, -1},
                                        {A_DIM, -1},
                                        {A_BOLD, -1},
                                        {A_NORMAL, COLOR_CYAN},
                                        {A_NORMAL, COLOR_GREEN},
                                        {A_NORMAL, COLOR_YELLOW},
                                        {A_NORMAL, COLOR_RED},
                                        {A_REVERSE, -1}}};

// All our text is UTF-8, whatever the user's locale is.
void use_utf8() {
  for (const char* locale : {"", "C.UTF-8", "en_US.UTF-8"}) {
    if (std::setlocale(LC_CTYPE, locale) != nullptr &&
        std::string_view(nl_langinfo(CODESET)) == "UTF-8") {
      return;
    }
  }
}

// Returns the columns left. Some characters take two, and none may spill into the next pane.
int draw_text(std::string_view text, int room) {
  std::mbstate_t state{};
  while (!text.empty()) {
    wchar_t letter = 0;
    std::size_t bytes = std::mbrtowc(&letter, text.data(), text.size(), &state);
    if (bytes == 0 || bytes > text.size()) {
      bytes = 1;
      state = {};
      letter = L'?';
    }
    if (wcwidth(letter) < 0) letter = L'?';
    room -= wcwidth(letter);
    if (room < 0) break;
    waddnwstr(stdscr, &letter, 1);
    text.remove_prefix(bytes);
  }
  return room;
}

class Curses {
 public:
  explicit Curses(bool color) : screen_(newterm(nullptr, stdout, stdin)) {
    if (screen_ == nullptr) {
      throw Error("this terminal's type, '" + environment("TERM").value_or("") + "', is not known",
                  "Set TERM to another, such as xterm, or use --print.");
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    curs_set(0);
    set_escdelay(50);
    color_ = color && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (std::size_t style = 1; color_ && style < looks.size(); ++style)
      init_pair(static_cast<short>(style), looks.at(style).color, -1);
  }
  Curses(const Curses&) = delete;
  Curses& operator=(const Curses&) = delete;
  ~Curses() {
    endwin();
    delscreen(screen_);
  }

  void draw(const std::vector<Pane>& panes) const {
    werase(stdscr);
    for (const auto& [area, lines] : panes) {
      for (std::size_t row = 0; row < std::min(area.rows, lines.size()); ++row) {
        wmove(stdscr, static_cast<int>(area.top + row), static_cast<int>(area.left));
        int room = static_cast<int>(area.columns);
        for (const auto& [text, style] : lines[row]) {
          wattr_set(stdscr, looks.at(index_of(style)).attributes,
                    static_cast<short>(color_ ? index_of(style) : 0), nullptr);
          room = draw_text(text, room);
        }
      }
    }
    wrefresh(stdscr);
  }

 private:
  SCREEN* screen_;
  bool color_ = false;
};

// Empty once the terminal has gone.
std::optional<std::string> read_key() {
  wint_t code = 0;
  const int kind = wget_wch(stdscr, &code);
  if (kind == ERR) return errno == EINTR ? std::optional<std::string>("resize") : std::nullopt;
  for (const auto& [key, name] : key_names) {
    if (static_cast<wint_t>(key) == code && (key >= KEY_MIN) == (kind == KEY_CODE_YES))
      return std::string(name);
  }
  std::string letter(MB_LEN_MAX, '\0');
  std::mbstate_t state{};
  const std::size_t bytes = std::wcrtomb(letter.data(), static_cast<wchar_t>(code), &state);
  return kind == KEY_CODE_YES || bytes > letter.size() ? "unknown" : letter.substr(0, bytes);
}

}  // namespace

bool has_full_screen() {
  return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 &&
         environment("TERM").value_or("dumb") != "dumb";
}

void run_full_screen(Navigator& navigator, Screen& screen, bool color) {
  use_utf8();
  const Curses curses(color);
  while (true) {
    curses.draw(screen.lay_out(navigator, static_cast<std::size_t>(getmaxy(stdscr)),
                               static_cast<std::size_t>(getmaxx(stdscr))));
    errno = 0;
    const std::optional<std::string> key = read_key();
    if (!key || (key != "resize" && !navigator.press(*key, screen.page()))) return;
  }
}

}  // namespace soroprof::terminal
