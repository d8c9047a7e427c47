// Paragraphs and tables, laid out for a terminal or as GitHub's Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace soroprof {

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

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_block(const std::string& block);

  bool markdown_;
  std::string text_;
};

}  // namespace soroprof
