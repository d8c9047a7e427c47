// `soroprof optimize`, with real builds.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/contracts.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// It has the SDK's sections and not the SDK, so each of a search's many builds takes a moment.
constexpr const char* bare_contract = R"(#![no_std]
use core::hint::black_box;
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { core::arch::wasm32::unreachable() }
#[link_section = "contractenvmetav0"]
pub static PROTOCOL: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
#[link_section = "contractmetav0"]
pub static META: [u8; 24] = *b"\0\0\0\0\0\0\0\x08rssdkver\0\0\0\x0227\0\0";

fn mix(a: u32, b: u32) -> u32 { (a ^ b.rotate_left(5)).wrapping_mul(31) ^ (a >> 3) ^ (b >> 7) }
#[no_mangle]
pub fn go() -> u64 {
    let items = black_box([7u32; 500]);
    let sum = items.iter().fold(0, |sum, item| mix(mix(sum, *item), mix(*item, sum)));
    u64::from(sum) << 32 | 4
}
#[no_mangle]
pub fn never_called() -> u64 { black_box(black_box([1u8; 9000]).len() as u64) << 32 | 4 }
)";

class Optimize : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    cli.environment["CARGO_TARGET_DIR"] = cli.path("target");
    cli.write("Cargo.toml", manifest);
    cli.write("src/lib.rs", bare_contract);
    cli.write("soroprof.toml",
              "[contracts.bare]\ncrate = '.'\n[[calls]]\nname = 'go'\ncontract = 'bare'\nfunction "
              "= 'go'\n");
  }

  [[nodiscard]] Json optimize(const Words& options) const {
    return cli.ok(Words{"optimize", "--json"} + options).json();
  }

  const std::string manifest =
      "[package]\nname = 'bare'\nversion = '0.1.0'\nedition = '2021'\n[lib]\ncrate-type = "
      "['cdylib']\n\n"
      "# Ours.\n[profile.release]\nopt-level = 'z' # small\noverflow-checks = true\npanic = "
      "'abort'\nstrip = 'symbols'\nlto = true\ncodegen-units = 1\n";
  Cli cli;
};

TEST_F(Optimize, KeepsItsPromiseAndChangesNothingUnasked) {
  const Json thrifty = optimize({"--calls-per-day", "1", "--no-optimize", "-o", "chart.svg"});
  EXPECT_EQ(cli.read("Cargo.toml"), manifest);
  EXPECT_FALSE(cli.has(".cargo"));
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
  EXPECT_FALSE(cli.has(".cargo"));
  EXPECT_EQ(optimize({"--time-limit", "0", "--stack-size", "32768", "--apply"})["applied"], true);
  EXPECT_THAT(cli.read(".cargo/config.toml"), HasSubstr("-zstack-size=32768"));
}

TEST_F(Optimize, RejectsABuildThatBehavesDifferently) {
  const Json found = optimize({"--time-limit", "0", "--stack-size", "1024", "--apply"});
  EXPECT_THAT(to_text(found["candidates"][1]["rejection"]), HasSubstr("go differs in its result"));
  EXPECT_EQ(found["after"], found["before"]);
  EXPECT_FALSE(cli.has(".cargo"));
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
  cli.environment["RUSTFLAGS"] = "-g";
  expect_refusal(cli({"optimize"}), {"RUSTFLAGS is set"});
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
