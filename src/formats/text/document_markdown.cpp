#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/lists.h"
#include "base/text.h"
#include "formats/text/document.h"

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

std::string markdown_row(Cells cells, std::size_t columns) {
  cells.resize(columns);
  return "| " + joined(mapped(cells, as_markdown), " | ") + " |\n";
}

}  // namespace

struct Document::AsMarkdown {
  std::string operator()(const Heading& heading) const {
    return fmt::format("{:#<{}} {}\n", "", heading.level, as_markdown(heading.words));
  }

  std::string operator()(const Paragraph& paragraph) const {
    std::string text;
    for (const std::string& line : paragraph.lines)
      text += (paragraph.lines.size() > 1 ? "- " : "") + as_markdown(line) + "\n";
    return text;
  }

  std::string operator()(const List& list) const {
    std::string text = as_markdown(list.title) + "\n\n";
    for (std::size_t i = 0; i < list.items.size(); ++i)
      text +=
          fmt::format("{}. {}\n", i + 1, joined(mapped(list.items[i], as_markdown), "\n    - "));
    return text;
  }

  std::string operator()(const Table& table) const {
    const std::size_t columns = table.alignment.size();
    std::string text = table.title.empty() ? "" : as_markdown(table.title) + "\n\n";
    text += markdown_row(table.headings, columns);
    for (const char side : table.alignment) text += side == 'r' ? "| ---: " : "| --- ";
    text += "|\n";
    for (const Cells& row : table.rows) text += markdown_row(row, columns);
    return text;
  }

  std::string operator()(const Fold& fold) const {
    return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                       as_markdown(fold.summary), fold.inside.front().markdown());
  }
};

std::string Document::markdown() const {
  return joined(mapped(blocks_, [](const auto& block) { return std::visit(AsMarkdown(), block); }),
                "\n");
}

}  // namespace soroprof
