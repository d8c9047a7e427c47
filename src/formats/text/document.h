// A report as a list of blocks. It is written once, and printed as text or as GitHub's Markdown.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace soroprof {

using Cells = std::vector<std::string>;
using Lines = std::vector<std::string>;

// One that has headings and no rows is not printed.
struct Table {
  std::string title;
  std::string alignment;  // One letter a column: `l` aligns it left, and `r` right.
  Cells headings;
  std::vector<Cells> rows;  // A row may leave out its last cells.
  bool is_indented = true;

  // A label and a value on each row, at the margin.
  static Table of_facts() { return {.alignment = "ll", .is_indented = false}; }

  void add(Cells row) { rows.push_back(std::move(row)); }
  // A row for each line, with the label on the first.
  void add_lines(std::string label, const Lines& lines);
};

// Whatever it is given stays text. Nothing can become a terminal's control sequence, or in Markdown
// a link, a mention or markup, so callers need not escape what they add.
class Document {
 public:
  void heading(std::string words, int level = 3);
  // A heading that only Markdown has, since a comment is read away from the command that made it.
  void title(std::string words);
  // Lines that belong together. With none, there is no paragraph.
  void paragraph(Lines lines);
  // A line that follows the last block with no gap.
  void footnote(std::string line);
  // Each item has a first line, which gets its number, and then its details.
  void numbered_list(std::string title, std::vector<Lines> items);
  // In Markdown, what `inside` holds is hidden until the reader opens it.
  void fold(std::string summary, Document inside);
  void add(Table table);
  void add(const Document& more);

  [[nodiscard]] bool empty() const { return blocks_.empty(); }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string markdown() const;

 private:
  struct Heading {
    std::string words;
    int level = 3;
    bool is_title = false;
  };
  struct Paragraph {
    Lines lines;
    bool is_footnote = false;
  };
  struct List {
    std::string title;
    std::vector<Lines> items;
  };
  struct Fold {
    std::string summary;
    std::vector<Document> inside;  // Just one. A vector can hold a type that is not yet complete.
  };
  struct AsText;
  struct AsMarkdown;

  std::vector<std::variant<Heading, Paragraph, List, Table, Fold>> blocks_;
};

// The first `most` items, or with 0 all of them, as --top counts.
template <typename Item>
std::span<const Item> top_of(const std::vector<Item>& items, std::size_t most) {
  return std::span(items).first(most == 0 ? items.size() : std::min(most, items.size()));
}

// "and 1,200 more".
std::string and_more(std::size_t count);
Lines prefixed(std::string_view prefix, Lines lines);

}  // namespace soroprof
