#include "formats/text/document.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Every kind of block, with `words` in each place that takes text.
Document every_block(const std::string& words) {
  Document inside;
  inside.paragraph({words});
  Document document;
  document.title(words);
  document.heading(words, 4);
  document.paragraph({words, words});
  document.add({words, "lr", {words, "N"}, {{words, "1,000"}, {words}}});
  document.footnote(words);
  document.numbered_list(words, {{words, words}});
  document.fold(words, inside);
  return document;
}

TEST(Document, PrintsEachBlockAsTextAndAsMarkdown) {
  EXPECT_EQ(every_block("ab").text(),
            "ab\n\nab\nab\n\n"
            "ab\n  ab      N\n  ab  1,000\n  ab\nab\n\n"
            "ab\n  1. ab\n     ab\n\nab\n");
  EXPECT_EQ(every_block("ab").markdown(),
            "### ab\n\n#### ab\n\n- ab\n- ab\n\n"
            "ab\n\n| ab | N |\n| --- | ---: |\n| ab | 1,000 |\n| ab |  |\n\nab\n\n"
            "ab\n\n1. ab\n    - ab\n\n"
            "<details><summary>ab</summary>\n\nab\n\n</details>\n");
}

TEST(Document, LeavesOutWhatIsEmpty) {
  Document document;
  document.paragraph({});
  document.add({"Title", "l", {"Heading"}});
  document.fold("Details", {});
  EXPECT_TRUE(document.empty());
}

TEST(Document, LetsNoControlCharacterThroughAnyBlock) {
  const Document hostile = every_block("a\x1b[2J\r\nb");
  const Document plain = every_block("ab");
  for (const auto print : {&Document::text, &Document::markdown}) {
    const std::string printed = (hostile.*print)();
    EXPECT_THAT(printed, Not(HasSubstr("\x1b")));
    EXPECT_THAT(printed, Not(HasSubstr("\r")));
    EXPECT_EQ(split(printed, '\n').size(), split((plain.*print)(), '\n').size());
  }
}

TEST(Document, KeepsLinksMentionsAndMarkupOutOfMarkdown) {
  Document document;
  document.add({"", "ll", {"@all #1 www.x.org", "<img src=x>"}, {{"a|b`c", "[x](y) *z*\n# big"}}});
  const Lines lines = split(document.markdown(), '\n');
  EXPECT_EQ(lines[0], "| `@all` `#1` `www.x.org` | `<img` `src=x>` |");
  EXPECT_THAT(lines[2],
              ::testing::StartsWith("| <code>a&#124;b&#96;c</code> | `[x](y)` <code>&#42;z&#42;"));
  EXPECT_EQ(lines.size(), 4);
}

}  // namespace
}  // namespace soroprof::test
