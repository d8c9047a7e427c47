#include "formats/terminal/screen.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/terminal/call_lines.h"
#include "formats/terminal/step_details.h"

namespace soroprof::terminal {
namespace {

constexpr std::pair<const char*, const char*> keys[] = {
    {"↓ → j", "Step forward"},
    {"↑ ← k", "Step back"},
    {"J K", "Step over a call, forward and back"},
    {"u", "Go up to the caller"},
    {"PgDn PgUp", "Move by a screen"},
    {"g G", "Go to the first and the last step"},
    {"/", "Search names, values, addresses and lines"},
    {"n N", "Go to the next and the previous match"},
    {"f", "Go to the failure"},
    {"c", "Go to the costliest step; again for the next"},
    {"a", "Show or hide host calls on objects and ledger info"},
    {"q", "Quit"},
};

Pane help_pane(Area area) {
  Pane pane{area, {{{" Keys", Style::strong}}}};
  for (const auto& [key, meaning] : keys)
    pane.lines.push_back({{fmt::format("   {:<12}", key), Style::strong}, {meaning}});
  pane.lines.push_back({{" Any key closes this help.", Style::quiet}});
  return pane;
}

Line bar(const std::string& text, std::size_t columns) {
  return {{text + std::string(columns, ' '), Style::bar}};
}

Pane titled(const std::string& title, Area area, std::vector<Line> lines) {
  std::string rule = " ";
  for (std::size_t column = 0; column < area.columns; ++column) rule += "─";
  lines.insert(lines.begin(),
               {{"── ", Style::quiet}, {title, Style::strong}, {rule, Style::quiet}});
  return {area, std::move(lines)};
}

// Takes `rows` from the top of `area`.
Area take_rows(Area& area, std::size_t rows) {
  Area taken = area;
  taken.rows = std::min(rows, area.rows);
  area.top += taken.rows;
  area.rows -= taken.rows;
  return taken;
}

// Takes `columns`, and a gap before them, from the right of `area`.
Area take_columns(Area& area, std::size_t columns) {
  const Area taken{area.top, area.left + area.columns - columns, area.rows, columns};
  area.columns -= std::min(columns + 2, area.columns);
  return taken;
}

struct Areas {
  Area tree;
  Area call;
  Area source;
  Area storage;
};

// The details go beside the tree on a wide screen and below it on another. A tiny one has none.
Areas divide(Area body) {
  if (body.rows < 12 || body.columns < 40) return {.tree = body};
  Areas areas;
  if (body.columns >= 140) {
    Area side = take_columns(body, std::max<std::size_t>(body.columns * 2 / 5, 68));
    areas.tree = body;
    areas.call = take_rows(side, body.rows * 2 / 5);
    areas.source = take_rows(side, side.rows / 2);
    areas.storage = side;
    return areas;
  }
  areas.tree = take_rows(body, body.rows * 2 / 5);
  areas.source = take_rows(body, std::max<std::size_t>(body.rows / 3, 3));
  areas.storage = take_columns(body, body.columns * 2 / 5);
  areas.call = body;
  return areas;
}

}  // namespace

Pane Screen::tree_pane(const Navigator& navigator, Area area) {
  const std::vector<std::size_t>& shown = navigator.shown();
  const std::size_t row = navigator.row();
  page_ = std::max<std::size_t>(area.rows, 1);
  first_row_ = std::min(first_row_, shown.size() - std::min(shown.size(), page_));
  first_row_ = std::clamp(first_row_, row - std::min(row, page_ - 1), row);
  Pane pane{area};
  for (std::size_t each = first_row_; each < std::min(first_row_ + page_, shown.size()); ++each) {
    Line line = call_line(navigator.steps(), shown[each]);
    line.insert(line.begin(), {each == row ? "> " : "  "});
    if (each == row) {
      line.push_back({std::string(area.columns, ' ')});
      for (Piece& piece : line) piece.style = Style::bar;
    }
    pane.lines.push_back(std::move(line));
  }
  return pane;
}

std::vector<Pane> Screen::lay_out(const Navigator& navigator, std::size_t rows,
                                  std::size_t columns) {
  const Steps& steps = navigator.steps();
  const std::size_t step = navigator.step();
  Area rest{0, 0, rows, columns};
  std::vector<Pane> panes{{take_rows(rest, 1), {{{headline(steps.profile().run), Style::strong}}}}};
  const Area body = take_rows(rest, rest.rows - std::min<std::size_t>(rest.rows, 1));
  const std::string message = navigator.message();
  panes.push_back(
      {rest,
       {bar(fmt::format(
                " Step {}/{}  {}", grouped(navigator.row() + 1), grouped(navigator.shown().size()),
                message.empty() ? "? help  / search  f failure  c costliest  q quit" : message),
            columns)}});
  if (navigator.shows_help()) {
    panes.push_back(help_pane(body));
    return panes;
  }
  const auto [tree, call, source, storage] = divide(body);
  panes.push_back(tree_pane(navigator, tree));
  if (call.rows == 0) return panes;
  panes.push_back(titled("Step", call, call_details(steps, step, call.columns)));
  panes.push_back(titled("Source", source, source_details(steps, step, sources_, source.rows - 1)));
  panes.push_back(titled("Storage changes", storage,
                         storage_details(steps, step, storage.rows, storage.columns)));
  return panes;
}

}  // namespace soroprof::terminal
