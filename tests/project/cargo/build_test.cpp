// What `soroprof build` refuses to leave where people deploy from, and its flags.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "project/cargo/deploy_checks.h"
#include "support/bare_crate.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* bare_wasm = "target/wasm32v1-none/release/bare.wasm";

class Build : public ::testing::Test {
 protected:
  void SetUp() override { write_bare_workspace(cli); }

  [[nodiscard]] Ran build(const Words& options = {}) const {
    return cli(Words{"build", "--no-optimize"} + options);
  }

  Cli cli;
};

TEST_F(Build, RefusesAProfileWithNoOverflowChecks) {
  append_to(cli, "Cargo.toml", "[profile.logs]\ninherits = 'release'");
  EXPECT_EQ(build({"--profile", "logs"}).code, 0);
  replace_in(cli, "Cargo.toml", "overflow-checks = true", "");
  expect_refusal(build(), {"overflow-checks = true", "[profile.release]"});
  EXPECT_FALSE(cli.has(bare_wasm));
  EXPECT_EQ(cli({"run", "--no-optimize"}).code, 0) << "nothing is deployed from that";
  EXPECT_EQ(build({"--cli-version", "23.4.1"}).code, 0) << "that one has no such check";
  EXPECT_EQ(cli({"build", "--match", bare_wasm}).code, 0);
}

TEST_F(Build, RefusesACompilerThatStellarCliRefuses) {
  write_script(cli.path("rustc"),
               "#!/bin/sh\n[ \"$1\" = --version ] && echo rustc 1.91.0 || exec rustc \"$@\"\n");
  cli.environment["RUSTC"] = cli.path("rustc");
  expect_refusal(build(), {"refuses", "rustc 1.91.0"});
  EXPECT_FALSE(cli.has(bare_wasm));
}

TEST_F(Build, RefusesThePathOfAHomeFolder) {
  cli.environment["SECRET_PLACE"] = "/home/ann/lib/src/lib.rs";
  add_function(cli, "place", R"(black_box(env!("SECRET_PLACE")).len())");
  expect_refusal(build({"--out-dir", "out"}), {"home folder", "/home/ann/lib/src/lib.rs"});
  EXPECT_FALSE(cli.has(bare_wasm));
  EXPECT_FALSE(cli.has("out/bare.wasm"));
}

TEST(HomePath, IsNotAnAddressOrAModuleOfThatName) {
  EXPECT_EQ(home_path_in("https://example.org/home/about"), "");
  EXPECT_EQ(home_path_in("pool/src/home/mod.rspool/src/lib.rs"), "");
  EXPECT_EQ(home_path_in("x/Users/bo/pool/src/lib.rsnext"), "/Users/bo/pool/src/lib.rs");
  const std::string ours = cargo_home() / "git/checkouts/a/lib.rs";
  EXPECT_EQ(home_path_in("\x01" + ours), ours);
}

TEST_F(Build, RefusesASmallStackUnderRecursionUntilItIsAccepted) {
  cli.write(".cargo/config.toml", "build.rustflags = ['-Clink-arg=-zstack-size=32768']");
  EXPECT_EQ(build().code, 0);
  append_to(cli, "src/lib.rs",
            "#[no_mangle] pub fn walk(n: u64) -> u64 { if n < 9 { 2 } else { let a = "
            "black_box([n; 200]); walk(n / 2) ^ black_box(&a)[1] } }");
  expect_refusal(build(), {"32,768 bytes", "recurses", "accept-stack-size = 32768"});
  append_to(cli, "Cargo.toml", "[package.metadata.soroprof]\naccept-stack-size = 32768");
  EXPECT_EQ(build().code, 0);
  replace_in(cli, "src/lib.rs", "9000", "40000");
  expect_refusal(build(), {"a call can use 40,0"});
}

TEST_F(Build, HasLinesAndCompilesOnceWhereverTheUsersFlagsAre) {
  add_function(cli, "flag", "cfg!(mine)");
  for (const char* table : {"build", "target.wasm32v1-none", R"(target.'cfg(all())')"}) {
    cli.write(".cargo/config.toml", fmt::format("[{}]\nrustflags = ['--cfg', 'mine']", table));
    EXPECT_EQ(build().code, 0);
    const Ran ran = cli.ok({"run", ".", "--no-optimize", "--json", "--", "flag"});
    EXPECT_EQ(ran.json()["result"], "1") << table;
    EXPECT_FALSE(ran.json()["lines"].empty()) << table;
    EXPECT_THAT(ran.err, Not(HasSubstr("Compiling"))) << table;
  }
}

TEST_F(Build, RefusesFlagsThatWouldDoNothing) {
  const std::pair<Words, const char*> cases[] = {
      {{"--network", "local"}, "--match"},
      {{"--state", "s.json"}, "--match"},
      {{"--match", "a.wasm", "--no-cache"}, "--match ADDRESS"},
      {{"--match", "pool", "--state", "s.json", "--no-cache"}, "no server"},
      {{"--match", "a.wasm", "--out-dir", "out"}, "--out-dir"},
      {{"--match", "a.wasm", "--no-optimize"}, "--no-optimize"},
      {{"--match", "a.wasm", "--meta", "a=b"}, "--meta"},
      {{".", "--manifest-path", "Cargo.toml"}, "both"},
      {{"--target", "x86_64-unknown-linux-gnu"}, "wasm32v1-none"},
      {{"--features", "absent"}, "'absent'"},
      {{"--features", "absent/fast"}, "'absent/fast'"}};
  for (const auto& [flags, phrase] : cases) expect_refusal(cli(Words{"build"} + flags), {phrase});
}

TEST(LspFlags, AreRefusedIfTheyWouldDoNothing) {
  const Cli cli;
  expect_refusal(cli({"lsp", "--tests", "--trace", "t.json"}), {"more than one workload"});
  expect_refusal(cli({"lsp", "--trace", "t.json", "--baseline", "main"}), {"baseline"});
  expect_refusal(cli({"lsp", "--scenario", "s.toml", "--features", "a"}), {"[contracts]"});
  expect_refusal(cli({"lsp", "--db", "s.db", "--profile-metric", "fee"}), {"no fee"});
}

}  // namespace
}  // namespace soroprof::test
