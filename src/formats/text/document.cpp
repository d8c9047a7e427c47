#include "formats/text/document.h"

#include <fmt/format.h>

#include <utility>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

void Table::add_lines(std::string label, const Lines& lines) {
  for (const std::string& line : lines) add({std::exchange(label, ""), line});
}

void Document::heading(std::string words, int level) {
  blocks_.emplace_back(Heading{std::move(words), level});
}

void Document::title(std::string words) {
  blocks_.emplace_back(Heading{.words = std::move(words), .is_title = true});
}

void Document::paragraph(Lines lines) {
  if (!lines.empty()) blocks_.emplace_back(Paragraph{std::move(lines)});
}

void Document::footnote(std::string line) {
  blocks_.emplace_back(Paragraph{.lines = {std::move(line)}, .is_footnote = true});
}

void Document::numbered_list(std::string title, std::vector<Lines> items) {
  blocks_.emplace_back(List{std::move(title), std::move(items)});
}

void Document::fold(std::string summary, Document inside) {
  if (!inside.empty()) blocks_.emplace_back(Fold{std::move(summary), {std::move(inside)}});
}

void Document::add(Table table) {
  if (!table.rows.empty() || table.headings.empty()) blocks_.emplace_back(std::move(table));
}

void Document::add(const Document& more) { append(blocks_, more.blocks_); }

struct Document::AsText {
  std::string operator()(const Heading& heading) const {
    return heading.is_title ? "" : printable(heading.words) + "\n";
  }

  std::string operator()(const Paragraph& paragraph) const {
    return joined(mapped(paragraph.lines, printable), "\n") + "\n";
  }

  std::string operator()(const List& list) const {
    std::string text = printable(list.title) + "\n";
    for (std::size_t i = 0; i < list.items.size(); ++i)
      text += fmt::format("  {}. {}\n", i + 1, joined(mapped(list.items[i], printable), "\n     "));
    return text;
  }

  std::string operator()(const Table& table) const {
    std::vector<Cells> rows =
        mapped(table.rows, [](const Cells& row) { return mapped(row, printable); });
    if (!table.headings.empty()) rows.insert(rows.begin(), mapped(table.headings, printable));
    std::vector<std::size_t> widths(table.alignment.size());
    for (const Cells& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i)
        widths.at(i) = std::max(widths.at(i), character_count(row[i]));
    }
    std::string text = table.title.empty() ? "" : printable(table.title) + "\n";
    for (const Cells& row : rows) {
      std::string line = table.is_indented ? "  " : "";
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (widths[i] == 0) continue;
        const std::string padding(widths[i] - character_count(row[i]), ' ');
        line += (table.alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
      }
      text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
  }

  std::string operator()(const Fold& fold) const { return fold.inside.front().text(); }
};

std::string Document::text() const {
  std::string text;
  for (const auto& block : blocks_) {
    const auto* paragraph = std::get_if<Paragraph>(&block);
    if (!text.empty() && (paragraph == nullptr || !paragraph->is_footnote)) text += "\n";
    text += std::visit(AsText(), block);
  }
  return text;
}

std::string and_more(std::size_t count) { return "and " + grouped(count) + " more"; }

Lines prefixed(std::string_view prefix, Lines lines) {
  for (std::string& line : lines) line.insert(0, prefix);
  return lines;
}

}  // namespace soroprof
