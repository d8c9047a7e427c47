// Rust source, as `syn` reads it for us.
#include "project/syntax/outline.h"

#include <gmock/gmock.h>

#include <random>

#include "base/lists.h"
#include "base/process.h"
#include "base/text.h"
#include "project/syntax/cfg.h"
#include "support/checkout.h"
#include "support/cli.h"

namespace soroprof::test {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

bool parses(const std::string& source) { return !Outline(source).file().inside.empty(); }

TEST(Outline, GivesLinesAndByteOffsets) {
  const std::string source = "// é {\npub fn\n  main() -> [u8; { 1 }] {\n}";
  const Outline outline(source);
  const Syntax& function = *outline.file().children().at(0);
  EXPECT_EQ(std::tuple(function.kind, function.text, function.line),
            std::tuple(SyntaxKind::function, "main", 3U));
  EXPECT_EQ(function.child(SyntaxKind::block)->offset, source.rfind('{'));
  EXPECT_EQ(function.child(SyntaxKind::block)->parent, &function);
}

// The depths near the bridge's bound show that its stack holds all that it lets through.
TEST(Outline, SurvivesEveryKindOfNesting) {
  const struct {
    const char *before, *opens, *middle, *closes;
  } kinds[] = {{"", "(", "a", ")"},
               {"", "{", "a", "}"},
               {"", "m!(", "a", ")"},
               {"", "m!(=>", "a", ")"},
               {"", "!", "a", ""},
               {"", "&", "a", ""},
               {"", "return ", "a", ""},
               {"", "a = ", "a", ""},
               {"", "|a, b| ", "a", ""},
               {"", "|| ", "a", ""},
               {"", "if ", "a", " {}"},
               {"", "match ", "a", " {}"},
               {"", "if a {} else ", "{}", ""},
               {"", "for S {} in ", "a", " {}"},
               {"", "", "a", " + a"},
               {"", "", "a", "?"},
               {"", "", "a", "()"},
               {"", "", "{ a }", ".b"},
               {"", "(", "a", ".b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b.b)"},
               {"a as ", "&", "T", ""},
               {"a as ", "Map<K, ", "T", ">"},
               {"a as ", "<", "T", ">::T"},
               {"a as ", "fn() -> ", "T", ""},
               {"a as ", "impl Fn() -> ", "T", ""},
               {"let ", "&", "a", ""},
               {"let ", "a @ ", "a", ""},
               {"use ", "a::", "a", ""},
               {"", "mod m {", "", "}"},
               {"#[", "any(", "a", ")"}};
  for (const auto& [before, opens, middle, closes] : kinds) {
    const auto source = [&, before = std::string(before), opens = opens, middle = middle,
                         closes = closes](std::size_t depth) {
      return "fn f() { " + before + repeated(opens, depth) + middle + repeated(closes, depth) +
             (before == "#[" ? "] a; }" : "; }");
    };
    EXPECT_TRUE(parses(source(30))) << source(2);
    for (const std::size_t depth : {125U, 500U, 800U, 1000U, 1350U, 2000U, 4080U})
      parses(source(depth));
    EXPECT_FALSE(parses(source(20'000))) << source(2);
  }
}

TEST(Outline, TakesLongFilesForFlatOnes) {
  constexpr std::size_t many = 5000;
  EXPECT_TRUE(parses(repeated("/// A.\npub fn f<T>() -> u32 { 1 }\n", many)));
  EXPECT_TRUE(parses("const A: [i8; 9] = [" + repeated("-1, ", many) + "];"));
  EXPECT_TRUE(parses("fn f() { match a { " + repeated("1 => { b } 2 => c, ", many) + "} }"));
}

TEST(Outline, ReadsAllTheRustOfThisProject) {
  std::size_t count = 0;
  for (const char* folder : {"bridge/hosts", "bridge/library", "capture/hook", "tests/cases"}) {
    for (const Path& file : files_under(source_folder() / folder)) {
      if (file.extension() != ".rs") continue;
      EXPECT_TRUE(parses(read_text(file))) << file;
      ++count;
    }
  }
  EXPECT_GT(count, 20);
}

std::string random_predicate(std::mt19937& random, int depth) {
  const std::vector<std::string> plain = {"test",
                                          "unix",
                                          "feature = \"attestation\"",
                                          "feature = \"testnet\"",
                                          "feature = \"off\"",
                                          "target_family = \"wasm\"",
                                          "target_arch = \"x86_64\"",
                                          "target_os = \"linux\"",
                                          "target_pointer_width = \"32\""};
  const std::size_t kind = depth == 0 ? 0 : random() % 4;
  if (kind == 0) return plain[random() % plain.size()];
  if (kind == 1) return "not(" + random_predicate(random, depth - 1) + ")";
  std::string list = kind == 2 ? "any(" : "all(";
  for (std::size_t left = random() % 4; left > 0; --left)
    list += random_predicate(random, depth - 1) + ",";
  return list + ")";
}

TEST(Cfg, LeavesOutWhatRustcDoes) {
  std::mt19937 random(27);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::string source = "#![no_std]\n";
  for (int i = 0; i < 300; ++i) {
    const std::string cfg = "cfg(" + random_predicate(random, 3) + ")";
    source += i % 3 == 0 ? "#[cfg_attr(" + random_predicate(random, 1) + ", " + cfg + ")]"
                         : "#[" + cfg + "]";
    source += " compile_error!(\"kept " + std::to_string(i) + ".\");\n";
  }
  const Cli cli;
  cli.write("lib.rs", source);
  const std::string errors =
      run_program({.words = {"sh", "-c",
                             "rustc lib.rs --crate-type=lib --emit=metadata --target=wasm32v1-none "
                             "--error-format=short --cfg 'feature=\"attestation\"' "
                             "--cfg 'feature=\"testnet\"' 2>&1"},
                   .folder = cli.path("")})
          .output;
  const Outline outline(source);
  std::size_t kept = 0;
  for (const Syntax& node : outline.file().inside) {
    if (node.kind != SyntaxKind::string || !node.text.starts_with("kept")) continue;
    const bool is_kept = errors.find(node.text) != std::string::npos;
    kept += is_kept ? 1 : 0;
    EXPECT_NE(is_left_out_of_wasm(node, [](const std::string& name) { return name != "off"; }),
              is_kept)
        << split(source, '\n')[node.line - 1];
  }
  EXPECT_GT(kept, 50) << errors;
  EXPECT_LT(kept, 250);
}

}  // namespace
}  // namespace soroprof::test
