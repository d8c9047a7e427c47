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
  EXPECT_LE(thrifty["after"]["code_rent"], thrifty["before"]["code_rent"]);
  EXPECT_THAT(cli.read("chart.svg"), HasSubstr("<svg"));
  EXPECT_LT(thrifty["coverage"]["reached"], thrifty["coverage"]["instructions"]);
  EXPECT_GE(thrifty["stack"]["after"], 2 * 9000) << "that much is for a call outside the workload";

  const Json found = optimize({"--goal", "cpu", "--apply", "--no-optimize"});
  EXPECT_LT(found["after"]["cpu"], thrifty["after"]["cpu"]);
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
