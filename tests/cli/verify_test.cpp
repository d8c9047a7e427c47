#include <gmock/gmock.h>

#include <map>

#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Verify = WithSharedData;

void expect_reproduced(const Json& report, const ExpectedCall& call) {
  const Json figures{{"cpu", call.cpu}, {"memory", call.memory}};
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["cost"], figures);
  EXPECT_EQ(report["guest"]["cpu"], call.guest_cpu);
  EXPECT_EQ(report["divergence"], nullptr);
  EXPECT_TRUE(call.host_succeeded || report["status"] != "success");
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
  std::uint64_t guest = 0;
  for (const Json& function : report["functions"]) {
    EXPECT_NE(function["name"], "unattributed");
    cpu += to_unsigned(function["self"]["cpu"]);
    memory += to_unsigned(function["self"]["memory"]);
    if (function["kind"] == "wasm") guest += to_unsigned(function["self"]["cpu"]);
  }
  EXPECT_EQ(std::tuple(cpu, memory, guest), std::tuple(call.cpu, call.memory, call.guest_cpu));
}

TEST_F(Verify, ReproducesEveryCallOfStellarCoresOwnTests) {
  std::size_t rows = 0;
  for (const int protocol : {23, 26, 27}) {
    std::map<std::tuple<std::string, std::uint32_t, std::string>, Json> reports;
    for (Json& report :
         Cli().ok(Words{"verify", "--functions"} + core_options("", protocol)).json_lines()) {
      const std::tuple place(Path(string_of(report["file"])).filename().string(),
                             to_unsigned32(report["ledger"]), string_of(report["transaction"]));
      reports[place] = std::move(report);
    }
    for (const ExpectedCall& call : expected_calls(protocol)) {
      SCOPED_TRACE(call.stream + " " + call.transaction);
      expect_reproduced(reports.at({call.stream, call.ledger, call.transaction}), call);
      ++rows;
    }
  }
  EXPECT_EQ(rows, 2858);
}

TEST_F(Verify, FailsAtOtherPricesAndSaysWhy) {
  const Cli cli;
  Json settings = parse_json(read_file(shared_data() / "settings/core-p27.json"));
  settings["updated_entry"][0].front()[0]["const_term"] = 5;
  cli.write("dearer.json", to_text(settings));
  const Ran ran =
      cli(Words{"verify"} + core_options(add_stream) + Words{"--settings", "dearer.json"});
  EXPECT_EQ(ran.code, 1);
  const auto reports = ran.json_lines();
  const auto add = std::ranges::find_if(
      reports, [](const Json& report) { return report["transaction"] == add_transaction; });
  ASSERT_NE(add, reports.end());
  EXPECT_EQ((*add)["fidelity"], "differs");
  EXPECT_EQ((*add)["cost"]["cpu"], 297'895 + 469);
  EXPECT_THAT(string_of((*add)["cause"]), HasSubstr("settings"));
}

TEST_F(Verify, NamesWhatMainnetsLedgersDoNotShow) {
  const Words arguments{"verify", "--functions", "--ledgers", shared_data() / "mainnet"};
  const auto reports = Cli().ok(arguments).json_lines();
  EXPECT_EQ(reports.size(), 255);
  for (const Json& report : reports) {
    EXPECT_EQ(report["cost"], report["chain"]);
    EXPECT_EQ(report["default_settings"], "mainnet's settings of 2026-06-18");
    if (report["fidelity"] == "exact") continue;
    EXPECT_EQ(report["fidelity"], "incomplete");
    EXPECT_FALSE(report["missing"].empty());
    EXPECT_TRUE(report["functions"].empty());
  }
  EXPECT_EQ(Cli()(arguments + Words{"--strict"}).code, 1);
}

}  // namespace
}  // namespace soroprof::test
