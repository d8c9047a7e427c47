#include "formats/text/report_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace soroprof {
namespace {

bool is_plain(std::string_view word) {
  constexpr std::string_view harmless = ",;%()+-'";
  if (word.ends_with('.') || word.ends_with(':')) word.remove_suffix(1);
  const bool has_letters =
      std::ranges::any_of(word, [](unsigned char letter) { return std::isalpha(letter) != 0; });
  return std::ranges::all_of(word, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           harmless.find(letter) != std::string_view::npos || (letter == '.' && !has_letters);
  });
}

// GitHub finds mentions and links even in escaped text, but never in code. Within it, an entity
// keeps a character from being read as Markdown or as the edge of a cell.
std::string as_code(std::string_view word) {
  std::string code;
  for (const char letter : word) {
    const bool is_markup = std::ispunct(static_cast<unsigned char>(letter)) != 0 &&
                           std::string_view("/,()+-=%'").find(letter) == std::string_view::npos;
    code += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return "<code>" + code + "</code>";
}

std::string as_markdown(std::string_view text) {
  std::vector<std::string> words = split(printable(text), ' ');
  for (std::string& word : words) {
    if (is_plain(word)) continue;
    const std::string colon = word.size() > 1 && word.ends_with(':') ? ":" : "";
    word.erase(word.size() - colon.size());
    const bool is_simple = word.find_first_of("`|\\") == std::string::npos;
    word = is_simple ? fmt::format("`{}`", word) : as_code(word);
    word += colon;
  }
  return joined(words, " ");
}

}  // namespace

void ReportWriter::add_block(const std::string& block) {
  text_ += (text_.empty() ? "" : "\n") + block;
}

void ReportWriter::heading(std::string_view words, int level) {
  add_block(markdown_ ? fmt::format("{:#<{}} {}\n", "", level, as_markdown(words))
                      : printable(words) + "\n");
}

void ReportWriter::paragraph(const std::vector<std::string>& lines) {
  std::string block;
  for (const std::string& line : lines) {
    block += markdown_ ? (lines.size() > 1 ? "- " : "") + as_markdown(line) : printable(line);
    block += "\n";
  }
  if (!block.empty()) add_block(block);
}

void ReportWriter::table(std::string_view title, std::string_view alignment,
                         const std::vector<Cells>& rows) {
  if (rows.size() < 2) return;
  if (!markdown_) {
    Table table(alignment);
    for (const Cells& row : rows) table.add(row);
    return add_block((title.empty() ? "" : printable(title) + "\n") + table.text("  "));
  }
  if (!title.empty()) paragraph({std::string(title)});
  std::string block;
  for (const Cells& row : rows) {
    for (const std::string& cell : row) block += "| " + as_markdown(cell) + " ";
    block += "|\n";
    if (&row != rows.data()) continue;
    for (const char side : alignment) block += side == 'r' ? "| ---: " : "| --- ";
    block += "|\n";
  }
  add_block(block);
}

void ReportWriter::fold(std::string_view summary, const ReportWriter& inside) {
  if (inside.text_.empty()) return;
  add_block(markdown_ ? fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                                    as_markdown(summary), inside.text_)
                      : inside.text_);
}

std::string Table::text(std::string_view indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), character_count(row[i]));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - character_count(row[i]), ' ');
      line += (alignment_[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace soroprof
