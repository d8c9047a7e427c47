// `debug FILE` on what people save of a transaction.
#include <gmock/gmock.h>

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
  EXPECT_THAT(notes_of(report), HasSubstr("does not say which protocol"));
}

TEST(SavedFile, ThatHoldsNoTransactionSaysWhy) {
  const Cli cli;
  cli.write("a.json",
            R"({"jsonrpc":"2.0","id":1,"result":{"status":"NOT_FOUND","latestLedger":5}})");
  expect_refusal(cli({"debug", "a.json"}), {"did not find the transaction"});
  cli.write("a.json", R"({"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"bad hash"}})");
  expect_refusal(cli({"debug", "a.json"}), {"bad hash"});
  cli.write("a.json", R"({"envelopeXdr":"AAAA"})");
  expect_refusal(cli({"debug", "a.json"}), {"not a saved transaction", "resultXdr"});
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
