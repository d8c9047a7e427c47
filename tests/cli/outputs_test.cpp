// No output takes the place of an input, or of a file that cannot be made again.
#include <gmock/gmock.h>

#include "base/compression.h"
#include "base/text.h"
#include "support/cases.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

class Outputs : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("hot.wasm", read_file(debug_build("hot")));
    cli.write("soroprof.toml", R"(contracts.hot.wasm = "hot.wasm"
      calls = [{ name = "churn", contract = "hot", function = "churn", args = { rounds = 2 } }])");
    cli.prepare({"run", "--trace-output", "t.json"});
  }

  void expect_kept(const Path& file, const Words& command, const std::string& phrase) const {
    const std::string before = cli.read(file);
    const Ran ran = cli(command);
    EXPECT_EQ(ran.code, 2) << joined(command, " ");
    EXPECT_THAT(ran.err, ::testing::HasSubstr(phrase)) << joined(command, " ");
    EXPECT_EQ(cli.read(file), before) << joined(command, " ");
  }

  Cli cli;
};

TEST_F(Outputs, NeverReplaceAnInputByAnyPathOrLink) {
  std::filesystem::create_symlink("t.json", cli.path("soft.json"));
  std::filesystem::create_hard_link(cli.path("t.json"), cli.path("hard.json"));
  std::filesystem::create_directory_symlink(".", cli.path("here"));
  for (const std::string& name :
       Words{"t.json", "./t.json", "soft.json", "hard.json", "here/t.json", cli.path("t.json")}) {
    expect_kept("t.json", {"profile", "t.json", "-o", name}, "is an input");
    expect_kept("t.json", {"debug", name, "--trace-output", "t.json"}, "is an input");
    expect_kept("t.json", {"compare", "t.json", "t.json", "-o", name}, "is an input");
  }
  const Ran piped = cli.program(
      {"sh", "-c", R"("$0" debug - --trace-output t.json <t.json)", soroprof_program()});
  EXPECT_THAT(piped.err, ::testing::HasSubstr("is an input"));
  expect_kept("soroprof.toml", {"bench", "--markdown-output", "soroprof.toml"}, "is an input");
  expect_kept("hot.wasm", {"bench", "--annotations-output", "hot.wasm"}, "is an input");
  expect_kept("hot.wasm", {"sweep", "--vary", "rounds=1..3", "-o", "hot.wasm"}, "is an input");
  cli.write("s.json", read_file(case_file("states/true-ttl.json")));
  expect_kept(
      "s.json",
      {"run", "--id", lab_address, "--state", "s.json", "--save-state", "s.json", "--", "f"},
      "is an input");
  expect_refusal(cli({"run", "-o", "new.json", "--trace-output", "here/new.json"}),
                 {"would both be written"});
}

TEST_F(Outputs, NeverReplaceAnotherKindOfFileThatPeopleKeep) {
  cli.write("src/lib.rs", "// Mine.\n");
  cli.write("s.json", read_file(case_file("states/true-ttl.json")));
  cli.prepare({"bench", "--save-baseline", "main"});
  expect_kept("src/lib.rs", {"run", "-o", "src/lib.rs"}, "Rust source");
  expect_kept("s.json", {"run", "--trace-output", "s.json"}, "a ledger snapshot");
  expect_kept("t.json", {"settings", "-o", "t.json"}, "a trace");
  expect_kept("hot.wasm", {"settings", "-o", "hot.wasm"}, "a Wasm module");
  expect_kept("baselines/soroprof.main.tsv", {"run", "-o", "baselines/soroprof.main.tsv"},
              "a baseline");
  for (int time = 0; time < 2; ++time) {
    cli.prepare({"run", "--trace-output", "t.json", "-o", "page.html"});
    cli.prepare({"settings", "-o", "settings.json"});
  }
}

TEST_F(Outputs, NeverReplaceAFileOfALaterVersion) {
  cli.write("baselines/soroprof.main.tsv", "soroprof-baseline\t99\nsomething new\n");
  expect_kept("baselines/soroprof.main.tsv", {"bench", "--save-baseline", "main"},
              "a later soroprof");
  cli.write("churn.trace.json", gzip(R"({"version": 99, "format": "soroprof-trace"})"));
  expect_kept("churn.trace.json", {"run", "--generate-trace"}, "a later soroprof");
  cli.write("s.json",
            "\xEF\xBB\xBF"
            R"({"format": "soroprof-settings", "version": 99})");
  expect_kept("s.json", {"settings", "-o", "s.json"}, "a later soroprof");
}

TEST_F(Outputs, KeepTheModeOfAFileThatIsWrittenAgain) {
  using std::filesystem::perms;
  for (const perms mode : {perms::owner_read | perms::owner_write, perms::all}) {
    std::filesystem::permissions(cli.path("t.json"), mode);
    cli.prepare({"run", "--trace-output", "t.json"});
    EXPECT_EQ(std::filesystem::status(cli.path("t.json")).permissions(), mode);
  }
}

}  // namespace
}  // namespace soroprof::test
