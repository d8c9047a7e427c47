// `debug FILE` on what people save of a transaction.
#include <gmock/gmock.h>

#include "ledger/history/protocol_dates.h"
#include "ledger/rpc/fake_rpc.h"
#include "ledger/view/networks.h"
#include "support/cases.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class SavedFiles : public WithSharedData {
 protected:
  Cli cli;
  Path folder = shared_data() / "protocol-29";
  Json figures{{"cpu", 910'397}, {"memory", 1'318'783}};
};

TEST_F(SavedFiles, OfErstAreReplayed) {
  const Json report = report_of(cli, {"debug", folder / "erst-fixture.json"});
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["cost"], figures);
  EXPECT_EQ(report["fee"]["rent"], 3'815);
}

TEST_F(SavedFiles, OfAServerGiveTheChainsFiguresAndReplayWithAState) {
  const Json wrapped = parse_json(read_file(folder / "get-transaction.json"));
  for (const Json& reply : {wrapped, wrapped["result"], Json::array({wrapped})}) {
    cli.write("reply.json", to_text(reply));
    const Json bare = report_of(cli, {"debug", "reply.json", "-o", "page.html"});
    EXPECT_EQ(bare["fidelity"], "incomplete");
    EXPECT_EQ(bare["cost"], figures);
    EXPECT_EQ(bare["missing"].size(), 2);
    EXPECT_THAT(cli.read("page.html"), HasSubstr("910397"));
    EXPECT_EQ(report_of(cli, {"debug", "reply.json", "--state", folder / "state.json"})["fidelity"],
              "exact");
  }
  expect_refusal(cli({"debug", "reply.json", "--network", "mainnet"}), {"does not have its hash"});
}

TEST_F(SavedFiles, InJsonFormAreReadToo) {
  const Json report =
      report_of(cli, {"debug", shared_data() / "formats/get-transaction-as-json.json"});
  EXPECT_EQ(report["network"], "mainnet");
  EXPECT_EQ(report["cost"]["cpu"], 11'596'099);
  // The reply's fee_charged, less the bid of 100.
  EXPECT_EQ(report["fee"]["total"], 2'381'822);
  EXPECT_EQ(report["protocol"], 24) << "it is of 2025-11-25";
}

TEST_F(SavedFiles, OfMainnetRanOnTheProtocolOfTheirDay) {
  Words debug{"debug", shared_data() / "replies/reply-protocol-27.json"};
  const auto code = environment("SOROPROF_TEST_WASM_DIR");
  if (code) debug = debug + Words{"--wasm-dir", *code};
  const Json report = report_of(cli, debug);
  EXPECT_EQ(report["protocol"], 27);
  EXPECT_EQ(report["fidelity"], code ? "exact" : "incomplete");
  EXPECT_THAT(notes_of(report), ::testing::Not(HasSubstr("which protocol")));
}

TEST_F(SavedFiles, SayWhenTheirProtocolIsAGuess) {
  EXPECT_THAT(notes_of(report_of(cli, {"debug", folder / "get-transaction.json"})),
              HasSubstr("Protocol 29 is only a guess"));
}

// An upload needs no state. Its date suggests protocol 24, whose host charges otherwise.
TEST(SavedFile, IsTriedOnEachProtocolThatItCanHaveRunOn) {
  const Cli cli;
  const Stream stream = own_stream("protocol-28.xdr");
  cli.write("reply.json", to_text(FakeRpc(stream).call("getTransaction",
                                                       {{"hash", stream.calls[0].transaction}})));
  const Words debug{"debug",           "reply.json", "--network-passphrase",
                    stream.passphrase, "--settings", stream.settings};
  EXPECT_EQ(report_of(cli, debug + Words{"--protocol-version", "24"})["fidelity"], "differs");
  const Json report = report_of(cli, debug);
  EXPECT_EQ(report["fidelity"], "exact");
  EXPECT_EQ(report["protocol"], 28);
  EXPECT_THAT(notes_of(report), HasSubstr("Protocol 28 reproduces the chain's figures"));
}

// The days are those of Stellar's table of software versions.
TEST(ProtocolDates, LeaveOneProtocolExceptAroundAnUpgrade) {
  using ::testing::ElementsAre;
  constexpr std::uint64_t eighth_of_july_2026 = 1'783'468'800;
  constexpr std::uint64_t day = 86'400;
  const auto on_mainnet = [](std::uint64_t time) { return protocols_at(mainnet.passphrase, time); };
  EXPECT_THAT(on_mainnet(eighth_of_july_2026 - 1), ElementsAre(26));
  EXPECT_THAT(on_mainnet(eighth_of_july_2026), ElementsAre(26, 27));
  EXPECT_THAT(on_mainnet(eighth_of_july_2026 + day), ElementsAre(27));
  EXPECT_THAT(on_mainnet(eighth_of_july_2026 + 60 * day), ElementsAre(27, 28, 29));
  EXPECT_THAT(on_mainnet(eighth_of_july_2026 - 365 * day), ElementsAre(22));
  EXPECT_THAT(
      protocols_at(testnet.passphrase, eighth_of_july_2026 - 1),
      ::testing::AllOf(::testing::IsSupersetOf({26, 27}), ::testing::Each(::testing::Ge(26))));
  EXPECT_THAT(protocols_at("another", eighth_of_july_2026), ::testing::Contains(23));
}

TEST(SavedFile, ThatHoldsNoTransactionSaysWhy) {
  const Cli cli;
  cli.write("a.json",
            R"({"jsonrpc":"2.0","id":1,"result":{"status":"NOT_FOUND","latestLedger":5}})");
  expect_refusal(cli({"debug", "a.json"}), {"did not find the transaction"});
  cli.write("a.json", R"({"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"bad hash"}})");
  expect_refusal(cli({"debug", "a.json"}), {"bad hash"});
  cli.write("a.json", R"({"envelopeXdr":"AAAA"})");
  expect_refusal(cli({"debug", "a.json"}), {"not a transaction envelope, or is cut short"});
}

TEST(Sweep, GrowsSeveralArgumentsTogether) {
  const Cli cli;
  const Words command{"sweep", case_file("wasm/lab.wasm"), "--vary", "who=1..300", "--vary"};
  const Words call{"credit_all", "--who", R"(["u{i}"])", "--amounts", "[5]"};
  EXPECT_EQ(report_of(cli, command + Words{"amounts=1..300"}, call)["largest"], 102);
  expect_refusal(cli(command + Words{"amounts=1..9", "--"} + call), {"takes one range"});
}

}  // namespace
}  // namespace soroprof::test
