// Paragraphs and tables, laid out for a terminal or as GitHub's Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace soroprof {

// Aligned columns for a terminal.
class Table {
 public:
  // One letter a column: `l` aligns it left and `r` right.
  explicit Table(std::string_view alignment) : alignment_(alignment) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] std::string text(std::string_view indent = "") const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

using Cells = std::vector<std::string>;

// Whatever it is given stays text: none of it can become a link, a mention or markup.
class ReportWriter {
 public:
  explicit ReportWriter(bool markdown = false) : markdown_(markdown) {}

  void heading(std::string_view words, int level = 3);
  // Lines that belong together. None is no paragraph.
  void paragraph(const std::vector<std::string>& lines);
  // The first row has the headings, and with no other there is no table. `alignment` is as Table's.
  void table(std::string_view title, std::string_view alignment, const std::vector<Cells>& rows);

  // In Markdown, what `inside` holds is hidden until the reader opens it.
  void fold(std::string_view summary, const ReportWriter& inside);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_block(const std::string& block);

  bool markdown_;
  std::string text_;
};

}  // namespace soroprof
