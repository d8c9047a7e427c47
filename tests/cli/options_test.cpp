// The rules that hold for the options of every command, and the help that lists them.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cli.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Options, ThatTakeOneValueRefuseASecond) {
  const Cli cli;
  expect_refusal(cli({"demo", "-o", "a.html", "--output", "b.html"}), {"--output is given twice"});
  expect_refusal(cli({"bench", "--tolerance", "1", "--tolerance=2"}),
                 {"--tolerance is given twice"});
  EXPECT_EQ(cli({"settings", "--protocol-version", "29", "--protocol-version", "29"}).code, 0);
}

TEST(Options, GiveStandardOutputToOneThing) {
  const Cli cli;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"demo --json -o -", "--output - and --json"},
      {"demo -o - --trace-output -", "--output - and --trace-output -"},
      {"run --json --save-state -", "--save-state - and --json"},
      {"bench --json --markdown", "--markdown and --json"},
      {"bench --json --markdown-output -", "--markdown-output - and --json"},
      {"compare a b --markdown -o -", "--output - and --markdown"},
      {"sweep --json -o -", "--output - and --json"},
      {"test --json --table-json -", "--table-json - and --json"},
      {"optimize -o -", "the report and --output -"}};
  for (const auto& [command, both] : cases) {
    SCOPED_TRACE(command);
    const Ran ran = cli(split(command, ' '));
    expect_refusal(ran, {"can have standard output"});
    for (const std::string& claim : split(replaced(both, " and ", "|"), '|'))
      EXPECT_THAT(ran.err, HasSubstr(claim));
  }
}

TEST(Help, PutsTheMainOptionsFirstAndGroupsTheRest) {
  const Cli cli;
  const std::string help = cli.ok({"run", "--help"}).out;
  const std::size_t start = help.find("Main options:");
  const std::string main_options = help.substr(start, help.find("\n\n", start) - start);
  EXPECT_THAT(main_options, HasSubstr("  --profile "));
  EXPECT_THAT(main_options, Not(HasSubstr("--rpc-token")));
  EXPECT_LT(help.find("\nBuilding:\n"), help.find("  --locked "));
  EXPECT_LT(help.find("  --locked "), help.find("\nThe RPC server:\n"));
  EXPECT_THAT(cli.ok({"--help"}).out, HasSubstr("Watch a network:\n  ingest "));
  EXPECT_THAT(cli.ok({"completions", "man"}).out, HasSubstr(".SH WATCH A NETWORK\n.SS ingest\n"));
}

TEST(Help, ListsEveryOptionOnceWithinAHundredColumns) {
  const Cli cli;
  std::size_t options = 0;
  std::map<std::string, std::string> helps;
  for (const std::string& line : split(cli.ok({"completions", "fish"}).out, '\n')) {
    const Words words = split(replaced(line, "'", ""), ' ');
    if (words.size() < 8 || words[6] != "-l") continue;
    std::string& help = helps[words[5]];
    if (help.empty()) help = cli.ok({words[5], "--help"}).out;
    const auto lists_it = [&](const std::string& row) {
      if (!row.starts_with("  -")) return false;
      const std::string term = row.substr(2, row.find("  ", 2) - 2);
      return std::ranges::count(split(replaced(term, ",", ""), ' '), "--" + words[7]) == 1;
    };
    EXPECT_EQ(std::ranges::count_if(split(help, '\n'), lists_it), 1) << line;
    ++options;
  }
  EXPECT_GT(options, 300);
  for (const auto& [command, help] : helps) {
    for (const std::string& row : split(help, '\n')) EXPECT_LE(character_count(row), 100) << row;
  }
}

}  // namespace
}  // namespace soroprof::test
