// `soroprof sweep`, as a user runs it.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/scenarios.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

TEST_F(HotSuite, TheSweepsLargestSizeSucceedsAndTheNextFails) {
  const std::string wasm = debug_build("hot");
  const Json swept = cli.ok({"sweep", wasm, "--vary", "count=1..5000", "--json", "-o", "chart.svg",
                             "--", "collect"})
                         .json();
  const auto run = [&](std::uint64_t count) {
    return cli.ok({"run", wasm, "--json", "--", "collect", "--count", std::to_string(count)})
        .json();
  };
  const std::uint64_t largest = to_unsigned(swept["largest"]);
  // The result is an ScVal of 12 bytes and 8 for each item, and mainnet allows 16,384.
  EXPECT_EQ(largest, (16'384 - 12) / 8);
  EXPECT_EQ(swept["limit"], "event_bytes");
  EXPECT_EQ(run(largest)["status"], "success");
  EXPECT_EQ(run(largest)["cost"]["cpu"], swept["points"].back()["cost"]["cpu"]);
  EXPECT_EQ(run(largest + 1)["status"], "failed");
  EXPECT_EQ(swept["lines"][0]["line"], line_marked("hot", "pushes"));
  EXPECT_EQ(swept["growth"]["memory"]["order"], "quadratic") << "each push copies the vector";
  EXPECT_THAT(cli.read("chart.svg"), HasSubstr("The largest that fits is 2,046"));

  const Json own_limit =
      cli.ok({"sweep", wasm, "--vary", "amount=0..500", "--json", "--", "withdraw"}).json();
  EXPECT_EQ(own_limit["largest"], 10);
  EXPECT_TRUE(own_limit["limit"].is_null());
  EXPECT_EQ(cli.ok({"sweep", "--call", "churn", "--vary", "rounds=1..2000", "--json"})
                .json()["growth"]["cpu"]["order"],
            "linear");
  expect_refusal(cli({"sweep", wasm, "--vary", "size=1..5", "--", "collect"}),
                 {"no argument 'size'"});
  expect_refusal(cli({"sweep", wasm, "--vary", "count=5..1", "--", "collect"}), {"--vary"});
  expect_refusal(cli({"sweep", "--vary", "count=1..5"}), {"--call"});
}

TEST_F(EditedPayroll, SweepVariesRepeatsAndLengths) {
  edit("    /// Adds someone",
       "    pub fn take(_who: Vec<Address>, _data: soroban_sdk::Bytes) {}\n    /// Adds someone");
  cli.prepare({"build", "--no-optimize", "--out-dir", "out"});
  const std::string scenario =
      replaced(replaced(cli.read("soroprof.toml"), "crate = \".\"", "wasm = 'out/payroll.wasm'"),
               "{i}0", "1");
  cli.write("soroprof.toml", scenario);
  const Json team = cli.ok({"sweep", "--vary", "hire.repeat=30..200", "--json"}).json();
  EXPECT_EQ(team["limit"], "event_bytes");
  for (const std::uint64_t more : {0U, 1U}) {
    cli.write("sized.toml",
              replaced(scenario, "repeat = 6",
                       "repeat = " + std::to_string(to_unsigned(team["largest"]) + more)));
    EXPECT_EQ(cli.ok({"run", "sized.toml", "--json"}).json()["status"],
              more == 0 ? "success" : "failed");
  }
  const auto bytes_added = [&](const std::string& vary, const Words& others) {
    const Json points = cli.ok(Words{"sweep", "out/payroll.wasm", "--constructor",
                                     R"({"admin":"a","token":"b","monthly_raise":1})", "--json",
                                     "--vary", vary, "--", "take"} +
                               others)
                            .json()["points"];
    return to_signed(points.back()["cost"]["transaction_bytes"]) -
           to_signed(points[0]["cost"]["transaction_bytes"]);
  };
  EXPECT_EQ(bytes_added("data=0..400", {"--who", "[]"}), 400);
  EXPECT_EQ(bytes_added("who=0..20", {"--data", "00"}), 20 * 44)
      << "an account's address is an ScVal of 44 bytes";
}

}  // namespace
}  // namespace soroprof::test
