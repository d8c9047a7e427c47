// `soroprof optimize`, with real builds.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/bare_crate.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Optimize : public ::testing::Test {
 protected:
  void SetUp() override {
    write_bare_workspace(cli);
    manifest = cli.read("Cargo.toml");
  }

  [[nodiscard]] Json optimize(const Words& options) const {
    return cli.ok(Words{"optimize", "--json"} + options).json();
  }

  std::string manifest;
  Cli cli;
};

TEST_F(Optimize, KeepsItsPromiseAndChangesNothingUnasked) {
  const Json thrifty = optimize({"--calls-per-day", "1", "--no-optimize", "-o", "chart.svg"});
  EXPECT_EQ(cli.read("Cargo.toml"), manifest);
  EXPECT_FALSE(cli.has("build.rs"));
  EXPECT_LT(to_unsigned(thrifty["after"]["total"]), to_unsigned(thrifty["before"]["total"]));
  EXPECT_THAT(cli.read("chart.svg"), HasSubstr("<svg"));
  EXPECT_LT(thrifty["coverage"]["reached"], thrifty["coverage"]["instructions"]);
  EXPECT_GE(thrifty["stack"]["after"], 2 * 9000) << "that much is for a call outside the workload";

  const Json found = optimize({"--goal", "cpu", "--apply", "--no-optimize"});
  EXPECT_LT(found["after"]["cpu"], thrifty["after"]["cpu"]);
  EXPECT_LT(to_unsigned(thrifty["after"]["code_rent"]), to_unsigned(found["after"]["code_rent"]))
      << "one call a day does not repay the rent of the fastest code";
  EXPECT_THAT(cli.read("Cargo.toml"), AllOf(HasSubstr("# Ours."), HasSubstr("# small"),
                                            HasSubstr("overflow-checks = true"), Not(manifest)));
  const Json report = cli.ok({"run", "--json", "--no-optimize"}).json();
  EXPECT_EQ(report["cost"]["cpu"], found["after"]["cpu"]);
  EXPECT_EQ(report["cost"]["memory"], found["after"]["memory"]);
  EXPECT_EQ(report["fee"]["total"], found["after"]["fee"]);
  // Cargo by itself finds the settings too.
  ASSERT_EQ(cli.program({"cargo", "build", "--release", "--target", "wasm32v1-none"}).code, 0);
  EXPECT_EQ(cli.ok({"run", "target/wasm32v1-none/release/bare.wasm", "--json", "--", "go"})
                .json()["cost"]["cpu"],
            found["after"]["cpu"]);
}

TEST_F(Optimize, LeavesAStackThatItCannotBound) {
  cli.write("src/lib.rs", cli.read("src/lib.rs") +
                              "#[no_mangle] pub fn walk(n: u64) -> u64 { if n < 9 { 2 } else { let "
                              "a = black_box([n; 200]); walk(n / 2) ^ black_box(&a)[1] } }");
  EXPECT_THAT(cli.ok({"optimize", "--time-limit", "0", "--apply"}).out,
              AllOf(HasSubstr("walk is recursive"), HasSubstr("--stack-size")));
  EXPECT_FALSE(cli.has("build.rs"));
  EXPECT_EQ(optimize({"--time-limit", "0", "--stack-size", "32768", "--apply"})["applied"], true);
  EXPECT_THAT(cli.read("build.rs"), HasSubstr("-zstack-size=32768"));
  EXPECT_THAT(cli.read("Cargo.toml"), HasSubstr("accept-stack-size = 32768"));
  cli.prepare({"build", "--no-optimize"});
}

TEST_F(Optimize, RejectsABuildThatBehavesDifferently) {
  const Json found = optimize({"--time-limit", "0", "--stack-size", "1024", "--apply"});
  EXPECT_THAT(to_text(found["candidates"][1]["rejection"]), HasSubstr("go differs in its result"));
  EXPECT_EQ(found["after"], found["before"]);
  EXPECT_FALSE(cli.has("build.rs"));
}

TEST_F(Optimize, TakesSavedTraces) {
  std::filesystem::create_directory(cli.path("traces"));
  cli.prepare({"run", "--trace-output", "traces/go.json"});
  const Json found = optimize({"traces", "--time-limit", "0"});
  EXPECT_EQ(found["before"]["cpu"], cli.ok({"run", "--json"}).json()["cost"]["cpu"]);
  EXPECT_LT(found["after"]["memory"].get<double>(), found["before"]["memory"].get<double>() / 4);
}

TEST_F(Optimize, SaysWhatIsWrongWithARequest) {
  expect_refusal(cli({"optimize", "--goal", "speed"}), {"speed", "total, cpu"});
  expect_refusal(cli({"optimize", "soroprof.toml", "--tests"}), {"more than one workload"});
  expect_refusal(cli({"optimize", "missing"}), {"no file or folder"});
  cli.write("built.toml", "[contracts.a]\nwasm = '" + debug_build("lean").string() +
                              "'\n[[calls]]\nname = 'p'\ncontract = 'a'\nfunction = 'ping'\n");
  expect_refusal(cli({"optimize", "built.toml"}), {"built from source"});
}

TEST_F(Optimize, RefusesFlagsThatItsWorkloadWouldIgnore) {
  const std::pair<Words, const char*> cases[] = {
      {{"--symbols", "a.wasm"}, "--symbols"},
      {{"--features", "a"}, "--features"},
      {{"-p", "bare"}, "--package"},
      {{"--assume-ttl", "5"}, "--assume-ttl"},
      {{"--tests", "--state", "s.json"}, "--state"},
      {{"--tests", "--timestamp", "5"}, "--timestamp"},
      {{"t.json", "--protocol-version", "27"}, "--protocol-version"},
      {{".", "--manifest-path", "Cargo.toml"}, "more than one workspace"}};
  for (const auto& [flags, phrase] : cases)
    expect_refusal(cli(Words{"optimize"} + flags), {phrase});
}

TEST_F(Optimize, BuildsTheFeaturesOfTracesAndNamesThemInItsCommands) {
  append_to(cli, "Cargo.toml", "[features]\ntestnet = []");
  add_function(cli, "net", R"(cfg!(feature = "testnet"))");
  const Words build{"--features", "testnet", "--no-optimize"};
  cli.prepare(Words{"run", ".", "--trace-output", "net.json"} + build + Words{"--", "net"});
  const Json found = optimize(Words{"net.json", "--goal", "size", "--apply"} + build);
  EXPECT_EQ(found["verdict"], "passes");
  EXPECT_THAT(to_text(found["commands"]),
              HasSubstr("stellar contract build --package=bare --features=testnet"));
  EXPECT_FALSE(cli.has(".cargo"));
}

TEST_F(Optimize, DoesNotApplyAProfileToAContractThatNoCallRan) {
  append_to(cli, "Cargo.toml", "[workspace]\nmembers = ['idle']");
  cli.write("idle/Cargo.toml", bare_manifest("idle"));
  cli.write("idle/src/lib.rs", bare_contract);
  const Words search{"--goal", "cpu", "--apply", "--no-optimize"};
  const Json found = optimize(search);
  EXPECT_EQ(found["applied"], true) << "the stack is set for one contract alone";
  EXPECT_THAT(cli.read("Cargo.toml"), HasSubstr("opt-level = 'z' # small"));
  const Json& first_level = found["candidates"][2];
  EXPECT_EQ(first_level["verdict"], "unknown");
  EXPECT_EQ(first_level["unknowns"][0]["name"], "left-out:idle");

  cli.write("Cargo.toml", manifest + "[workspace]\nmembers = ['idle']");
  std::filesystem::remove(cli.path("build.rs"));
  EXPECT_EQ(optimize(search + Words{"--accept", "left-out:idle"})["candidates"][2]["verdict"],
            "passes");
  EXPECT_THAT(cli.read("Cargo.toml"), Not(HasSubstr("opt-level = 'z' # small")));
}

TEST_F(Optimize, AppliesNothingWhileAContractIsStale) {
  append_to(cli, "Cargo.toml", "[workspace]\nmembers = ['other']");
  cli.write("other/Cargo.toml", bare_manifest("other"));
  cli.write("other/src/lib.rs", bare_contract);
  cli.prepare({"build", "-p", "other", "--no-optimize"});
  replace_in(cli, "other/src/lib.rs", "7u32", "8u32");
  append_to(cli, "soroprof.toml",
            "[contracts.other]\nwasm = 'target/wasm32v1-none/release/other.wasm'");
  const Ran ran = cli({"optimize", "--time-limit", "0", "--apply", "--no-optimize"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("--accept stale:other"));
  EXPECT_FALSE(cli.has("build.rs"));
}

TEST(OptimizeOnTests, AppliesNothingThatReadAGuessedEntry) {
  Cli cli;
  copy_workspace(cli);
  cli.prepare({"run", "jar", "--no-optimize", "--trace-output", "put.json", "--", "put", "--who",
               "alice", "--amount", "5"});
  replace_in(cli, "jar/src/lib.rs", "// write", "assert!(!env.storage().persistent().has(&7u32));");
  const Words search{"optimize",     "put.json", "-p",      "jar",   "--no-optimize",
                     "--time-limit", "0",        "--apply", "--json"};
  const Ran ran = cli(search);
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_EQ(ran.json()["verdict"], "unknown");
  EXPECT_FALSE(cli.has("jar/build.rs"));
  const std::string name = string_of(ran.json()["unknowns"][0]["name"]);
  EXPECT_THAT(name, ::testing::StartsWith("guess:"));
  EXPECT_EQ(cli.ok(search + Words{"--accept", name}).json()["applied"], true);
}

TEST(OptimizeOnTests, AppliesNothingWhileAContractDoesNotBuild) {
  Cli cli;
  copy_workspace(cli);
  append_to(cli, "wallet/src/lib.rs", R"(#[cfg(target_family = "wasm")] compile_error!("no");)");
  const Ran ran = cli({"optimize", "--json", "--no-optimize", "--time-limit", "0", "--apply"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_THAT(to_text(ran.json()["unknowns"]), HasSubstr("not-built:wallet"));
  EXPECT_FALSE(cli.has("jar/build.rs"));
}

TEST(OptimizeOnTests, AppliesTheStackToAWorkspaceOfTheSdk) {
  Cli cli;
  copy_workspace(cli);
  const Json found = cli.ok({"optimize", "--json", "--time-limit", "0", "--apply"}).json();
  EXPECT_EQ(found["applied"], true) << found["candidates"];
  EXPECT_GT(found["calls"].size(), 5);
  EXPECT_LT(found["after"]["memory"].get<double>(), found["before"]["memory"].get<double>() / 3);
}

}  // namespace
}  // namespace soroprof::test
