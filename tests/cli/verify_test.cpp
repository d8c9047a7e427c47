#include <gmock/gmock.h>

#include <map>

#include "support/cli.h"
#include "support/data.h"
#include "support/mainnet.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Verify = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, Verify, makers, name_of_maker);

using VerifyRealData = WithSharedData;

void expect_reproduced(const Json& report, const ExpectedCall& call, bool is_own) {
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["cost"], call.figures());
  // Our own table has no figure for the guest of a call that ran out.
  const bool lists_guest = call.guest_cpu > 0 || report["status"] != "over_budget" || !is_own;
  const std::uint64_t guest_cpu =
      lists_guest ? call.guest_cpu : to_unsigned(report["guest"]["cpu"]);
  EXPECT_EQ(report["guest"]["cpu"], guest_cpu);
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
  EXPECT_EQ(std::tuple(cpu, memory, guest), std::tuple(call.cpu, call.memory, guest_cpu));
}

// Returns how many calls that was.
std::size_t expect_all_reproduced(const Stream& folder, bool is_own) {
  std::map<std::tuple<std::string, std::uint32_t, std::string>, Json> reports;
  for (Json& report : Cli().ok(Words{"verify", "--functions"} + folder.options()).json_lines()) {
    const std::tuple place(Path(string_of(report["file"])).filename().string(),
                           to_unsigned32(report["ledger"]), string_of(report["transaction"]));
    reports[place] = std::move(report);
  }
  for (const ExpectedCall& call : folder.calls) {
    SCOPED_TRACE(call.stream + " " + call.transaction);
    expect_reproduced(reports.at({call.stream, call.ledger, call.transaction}), call, is_own);
  }
  return folder.calls.size();
}

TEST(VerifyOwnLedgers, ReproducesTheUnhookedHostOfEveryProtocol) {
  std::size_t rows = 0;
  for (const Path& file : files_under(own_stream().file)) {
    if (file.extension() == ".xdr")
      rows += expect_all_reproduced(own_stream(file.filename()), true);
  }
  EXPECT_EQ(rows, own_stream().calls.size());
  EXPECT_GT(rows, 80);
}

TEST_F(VerifyRealData, ReproducesEveryCallOfStellarCoresOwnTests) {
  std::size_t rows = 0;
  for (const int protocol : {23, 26, 27})
    rows += expect_all_reproduced(core_stream("", protocol), false);
  EXPECT_EQ(rows, 2858);
}

TEST_F(VerifyRealData, ReproducesATestnetCallOfProtocol29) {
  const Path folder = shared_data() / "protocol-29";
  const Json report =
      Cli()
          .ok({"debug", "06a5ea215bd87af3f857ce3503d78136edb84b872633292b682811b967b78b14",
               "--profile", "--json", "--ledgers", folder / "ledger.xdr", "--state",
               folder / "state.json", "--settings",
               shared_data() / "settings/testnet-2026-10-26.json"})
          .json();
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["cost"], (Json{{"cpu", 910'397}, {"memory", 1'318'783}}));
  EXPECT_EQ(report["fee"]["non_refundable"], 8'036);
  EXPECT_EQ(report["fee"]["refundable"], 3'825);
  EXPECT_EQ(report["fee"]["rent"], 3'815);
}

TEST_P(Verify, FailsAtOtherPricesAndSaysWhy) {
  const Cli cli;
  Json settings = parse_json(read_file(add_stream.settings));
  settings["updated_entry"][0].front()[0]["const_term"] = 5;
  cli.write("dearer.json", to_text(settings));
  Stream dearer = add_stream;
  dearer.settings = cli.path("dearer.json");
  const Ran ran = cli(Words{"verify"} + dearer.options());
  EXPECT_EQ(ran.code, 1);
  const auto reports = ran.json_lines();
  const auto found = std::ranges::find_if(
      reports, [&](const Json& report) { return report["transaction"] == add.transaction; });
  ASSERT_NE(found, reports.end());
  EXPECT_EQ((*found)["fidelity"], "differs");
  EXPECT_EQ((*found)["cost"]["cpu"], add.cpu + add_fuel + helper_fuel);
  EXPECT_THAT(string_of((*found)["cause"]), HasSubstr("settings"));
}

TEST_F(VerifyRealData, NamesWhatMainnetsLedgersDoNotShow) {
  const Cli cli;
  const Words arguments{"verify",    "--functions",
                        "--ledgers", shared_data() / "mainnet",
                        "--state",   write_usdc_state(cli.path("usdc.json"))};
  const auto reports = cli.ok(arguments).json_lines();
  EXPECT_EQ(reports.size(), 255);
  EXPECT_EQ(
      std::ranges::count_if(reports, [](const Json& it) { return it["fidelity"] == "exact"; }), 1);
  for (const Json& report : reports) {
    EXPECT_EQ(report["cost"], report["chain"]);
    EXPECT_EQ(report["default_settings"], "mainnet's settings of 2026-06-18");
    if (report["fidelity"] == "exact") {
      EXPECT_THAT(to_text(report["call"]), HasSubstr("transfer"));
      EXPECT_EQ(function_named(report, "transaction_invoke")["total"]["cpu"],
                report["chain"]["cpu"]);
      continue;
    }
    EXPECT_EQ(report["fidelity"], "incomplete");
    EXPECT_FALSE(report["missing"].empty());
    EXPECT_TRUE(report["functions"].empty());
  }
  EXPECT_EQ(cli(arguments + Words{"--strict"}).code, 1);
}

}  // namespace
}  // namespace soroprof::test
