// The installed program, away from the checkout and its build.
#include <gmock/gmock.h>

#include "base/process.h"
#include "base/text.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Installed = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, Installed, makers, name_of_maker);

TEST_P(Installed, RunsTheDemoALocalCallAndAReplayAsStellarClisPlugin) {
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
  EXPECT_THAT(cli.program(plugin + Words{"debug", add.transaction} + add_stream.options()).out,
              HasSubstr(grouped(add.cpu)));
  EXPECT_THAT(cli.read("moved here/share/man/man1/soroprof.1"), HasSubstr(".SS verify"));

  const std::string complete = R"(source "moved here/share/bash-completion/completions/soroprof"
    COMP_WORDS=(soroprof "$@"); COMP_CWORD=$#; _soroprof; echo "${COMPREPLY[*]}")";
  EXPECT_EQ(cli.program({"bash", "-c", complete, "-", "de"}).out, "demo debug\n");
  EXPECT_EQ(cli.program({"bash", "-c", complete, "-", "verify", "--str"}).out, "--strict\n");
}

TEST(Package, ThatLacksAHostSaysSo) {
  const Cli cli;
  std::filesystem::create_directory(cli.path("bin"));
  std::filesystem::copy(soroprof_program(), cli.path("bin"));
  const Words program{cli.path("bin/soroprof")};
  EXPECT_THAT(cli.program(program + Words{"--version"}).out, HasSubstr("protocol 23"));
  const auto expect_failure = [&](const char* phrase) {
    const Ran ran = cli.program(program + Words{"demo"});
    EXPECT_EQ(ran.code, 3);
    EXPECT_THAT(ran.err, ::testing::AllOf(HasSubstr(phrase), HasSubstr("Install soroprof again")));
  };
  expect_failure("lib/soroprof/enforcing-29.so");
  cli.write("lib/soroprof/enforcing-29.so", "cut short");
  expect_failure("cannot be used");
  cli.write("lib/soroprof/enforcing-29.so",
            read_file(this_program().parent_path() / "hosts/enforcing-28.so"));
  expect_failure("it is version 28.");
}

TEST(Checkout, GetsAnotherProtocolsHostsOnFirstUse) {
  const Cli cli;
  const Path build = this_program().parent_path();
  cli.write("hosts/build",
            replaced(read_file(build / "hosts/build"), build.string(), cli.path("").string()));
  std::filesystem::permissions(cli.path("hosts/build"), std::filesystem::perms::owner_all);
  std::filesystem::copy(build / "soroprof", cli.path(""));
  const Words demo{"demo", "--json", "--protocol-version", "28"};
  EXPECT_EQ(cli.program(Words{cli.path("soroprof")} + demo).json()["cost"],
            cli.ok(demo).json()["cost"]);
  EXPECT_THAT(files_under(cli.path("hosts")),
              ::testing::ElementsAre(cli.path("hosts/build"), cli.path("hosts/enforcing-28.so"),
                                     cli.path("hosts/recording-28")));

  cli.write("hosts/build", "#!/bin/sh\necho no compiler >&2\nexit 1\n");
  std::filesystem::permissions(cli.path("hosts/build"), std::filesystem::perms::owner_all);
  const Ran broken = cli.program({cli.path("soroprof"), "demo"});
  EXPECT_EQ(broken.code, 3);
  EXPECT_THAT(
      broken.err,
      HasSubstr("no compiler\nerror: the enforcing host of protocol 29 could not be built"));
}

#ifdef __linux__
TEST(Package, NeedsNoSharedLibraryButTheCLibrary) {
  const Path build = this_program().parent_path();
  if (read_file(build / "CMakeCache.txt").find("SOROPROF_FUZZ:BOOL=OFF") == std::string::npos)
    GTEST_SKIP() << "the sanitizers need libraries of their own";
  for (const char* file : {"soroprof", "hosts/enforcing-29.so", "hosts/recording-29"}) {
    std::size_t needed = 0;
    for (const std::string& line :
         split(run_program({{"readelf", "-d", build / file}}).output, '\n')) {
      if (line.find("(NEEDED)") == std::string::npos) continue;
      EXPECT_THAT(line, ::testing::ContainsRegex("\\[(libc|libm|ld-linux[^.]*)\\.so")) << file;
      ++needed;
    }
    EXPECT_GT(needed, 0) << file;
  }
}
#endif

TEST(ExampleLedgers, WorkAsTheReadmeSays) {
  const Cli cli;
  const std::string readme = read_file(source_folder() / "README.md");
  const std::string hash = readme.substr(readme.find(" --ledgers examples/ledgers") - 64, 64);
  const Words ledgers{"--ledgers", source_folder() / "examples/ledgers"};
  const Json report = cli.ok(Words{"debug", "--profile", "--json", hash} + ledgers).json();
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["status"], "over_budget");
  EXPECT_EQ(report["default_settings"], nullptr);
  const auto calls = cli.ok(Words{"verify", "--strict"} + ledgers).json_lines();
  EXPECT_EQ(calls.size(), 17);
  EXPECT_THAT(cli.ok(Words{"ingest", "--db", "example.db"} + ledgers).err,
              HasSubstr("Stored 17 calls"));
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

TEST_P(Installed, VerifiesTheSameOnAnyNumberOfCoresAndStopsQuietlyAtAClosedPipe) {
  const Cli cli;
  const Stream many = GetParam() == Maker::core ? core_stream("", 23) : own_stream();
  const Words verify = Words{"verify", "--functions"} + many.options();
  const Ran one = cli.ok(verify + Words{"--jobs", "1"});
  EXPECT_GE(one.json_lines().size(), many.calls.size());
  EXPECT_EQ(one.out, cli.ok(verify + Words{"--jobs", "5"}).out);
  const Ran cut =
      cli.program(Words{"sh", "-c", R"("$@" | head -n 1)", "-", soroprof_program()} + verify);
  EXPECT_EQ(cut.json_lines().size(), 1);
  EXPECT_EQ(cut.err, "");
}

}  // namespace
}  // namespace soroprof::test
