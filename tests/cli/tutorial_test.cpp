// The tutorial, followed from its own text.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/checkout.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> blocks_in(const std::string& page, const std::string& language) {
  const std::string opening = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

void apply_diff(const Cli& cli, const std::string& diff) {
  std::string removed;
  std::string added;
  for (const std::string& line : split(diff, '\n')) {
    if (!line.empty()) (line[0] == '-' ? removed : added).append(line, 1).append("\n");
  }
  ASSERT_THAT(cli.read("src/lib.rs"), HasSubstr(removed));
  cli.write("src/lib.rs", replaced(cli.read("src/lib.rs"), removed, added));
}

// Only the figures that no compiler changes are held exactly.
TEST(Tutorial, TakesOffWhatItSays) {
  const std::string page = read_text(source_folder() / "docs/tutorial.md");
  const std::vector<std::string> diffs = blocks_in(page, "diff");
  ASSERT_EQ(diffs.size(), 5);
  Cli cli;
  allow_builds(cli);
  cli.write("Cargo.toml", blocks_in(page, "toml").at(0));
  cli.write("Cargo.lock", read_text(source_folder() / "examples/payroll/Cargo.lock"));
  cli.write("src/lib.rs", blocks_in(page, "rust").at(0));
  cli.write("soroprof.toml", blocks_in(page, "toml").at(1));

  const auto fee = [&] {
    return cli.ok({"run", "--call", "post", "--json"}).json()["fee"]["total"].get<double>();
  };
  EXPECT_NEAR(fee(), 18'138, 100);
  const Json before = cli.ok({"forecast", "--json"}).json();
  const Json& advice = before["advice"].at(0);
  EXPECT_EQ(advice["kind"], "indexed_entries");
  EXPECT_EQ(advice["line"], "src/lib.rs:29");
  EXPECT_EQ(before["limits"].at(0)["day"], 744);

  for (std::size_t i = 0; i < 3; ++i) apply_diff(cli, diffs[i]);
  EXPECT_NEAR(fee(), 4'799, 100);
  const double saved =
      before["total"].get<double>() - cli.ok({"forecast", "--json"}).json()["total"].get<double>();
  EXPECT_NEAR(advice["xlm_per_year"].get<double>() * 1e7, saved, saved * 0.05);
  EXPECT_THAT(cli({"sweep"}).out,
              AllOf(HasSubstr("After 1,487 calls to feed::subscribe"), HasSubstr("src/lib.rs:42")));

  for (std::size_t i = 3; i < diffs.size(); ++i) apply_diff(cli, diffs[i]);
  EXPECT_THAT(cli.ok({"sweep"}).out, HasSubstr("no call that stops fitting"));
  cli.prepare({"bench", "--save-baseline", "main"});
  EXPECT_EQ(cli({"bench", "--check", "--limit", "year=1000000000"}).code, 0);
}

}  // namespace
}  // namespace soroprof::test
