// The installed program, away from the checkout and its build.
#include <gmock/gmock.h>

#include "base/process.h"
#include "base/text.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Installed = WithSharedData;

TEST_F(Installed, RunsTheDemoALocalCallAndAReplayAsStellarClisPlugin) {
  const Cli cli;
  const Ran install = cli.program(
      {"cmake", "--install", this_program().parent_path(), "--prefix", cli.path("first")});
  ASSERT_EQ(install.code, 0) << install.err;
  std::filesystem::rename(cli.path("first"), cli.path("moved here"));
  const Words plugin{cli.path("moved here/bin/stellar-profile")};
  EXPECT_THAT(cli.program(plugin + Words{"demo"}).out, HasSubstr("src/lib.rs:"));
  EXPECT_THAT(
      cli.program(plugin + Words{"run", debug_build("hot"), "--", "withdraw", "--amount", "2"}).out,
      HasSubstr("success: 4"));
  EXPECT_THAT(cli.program(plugin + Words{"debug", add_transaction} + core_options(add_stream)).out,
              HasSubstr("297,895"));
  EXPECT_THAT(cli.read("moved here/share/man/man1/soroprof.1"), HasSubstr(".SS verify"));

  const std::string complete = R"(source "moved here/share/bash-completion/completions/soroprof"
    COMP_WORDS=(soroprof "$@"); COMP_CWORD=$#; _soroprof; echo "${COMPREPLY[*]}")";
  EXPECT_EQ(cli.program({"bash", "-c", complete, "-", "de"}).out, "demo debug\n");
  EXPECT_EQ(cli.program({"bash", "-c", complete, "-", "verify", "--str"}).out, "--strict\n");
}

TEST(Help, OfEveryCommandHasAnExample) {
  const Cli cli;
  std::size_t commands = 0;
  for (const std::string& line : split(cli.ok({"completions", "man"}).out, '\n')) {
    if (!line.starts_with(".SS ")) continue;
    const std::string help = cli.ok({line.substr(4), "--help"}).out;
    EXPECT_THAT(help.substr(std::min(help.find("Example:"), help.size())),
                HasSubstr("soroprof " + line.substr(4)));
    ++commands;
  }
  const std::string refusal = cli({"none"}).err;
  EXPECT_EQ(commands, split(refusal.substr(refusal.find("The commands are")), ',').size());
}

// Each line is a pin: a host that drifts from it charges otherwise than the network's.
TEST(Version, NamesThePinnedHosts) {
  const std::string version = Cli().ok({"--version"}).out;
  std::size_t hosts = 0;
  for (const std::string& line : split(read_file(source_folder() / "bridge/Cargo.toml"), '\n')) {
    if (!line.starts_with("host")) continue;
    const std::size_t start = line.find("\"=") + 2;
    EXPECT_THAT(version, HasSubstr("protocol " + line.substr(4, 2) + ": soroban-env-host " +
                                   line.substr(start, line.rfind('"') - start) + "\n"));
    ++hosts;
  }
  EXPECT_EQ(hosts + 1, split(trimmed(version), '\n').size());
}

TEST_F(Installed, VerifiesTheSameOnAnyNumberOfCoresAndStopsQuietlyAtAClosedPipe) {
  const Cli cli;
  const Words verify = Words{"verify", "--functions"} + core_options("", 23);
  EXPECT_EQ(cli.ok(verify + Words{"--jobs", "1"}).out, cli.ok(verify + Words{"--jobs", "5"}).out);
  const Ran cut = cli.program(
      Words{"sh", "-c", R"("$@" | head -n 1)", "-", this_program().parent_path() / "soroprof"} +
      verify);
  EXPECT_EQ(cut.json_lines().size(), 1);
  EXPECT_EQ(cut.err, "");
}

}  // namespace
}  // namespace soroprof::test
