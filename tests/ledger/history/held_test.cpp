// `debug` and `simulate` on whatever people hold of a transaction.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/lists.h"
#include "base/text.h"
#include "ledger/history/event_log.h"
#include "ledger/rpc/fake_rpc.h"
#include "stellar/xdr.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string desk_text(const std::string& name) {
  return std::string(trimmed(read_file(desk_file(name))));
}

TEST(Held, EachFormOfAnEnvelopeGivesTheSameSimulation) {
  const Cli cli;
  const Json expected = simulated_on_desk(cli, "send-max.xdr", "assets.json");
  const std::string envelope = desk_text("send-max.xdr");
  std::vector<std::string> forms = mapped(
      Words{"send-max.xdr", "saved/assembled.json", "saved/decoded.json", "saved/horizon.json",
            "saved/horizon-400.json", "saved/lab-link.txt", "saved/simulate-request.json"},
      desk_text);
  forms.push_back(fmt::format(R"({{"_embedded": {{"records": [{}]}}}})", forms[3]));
  forms.push_back(fmt::format(
      R"([{{"method": "sendTransaction", "params": {{"transaction": "{}"}}}}])", envelope));
  forms.push_back(
      "https://lab.stellar.org/transaction/cli-sign?networkPassphrase=Public+Global+Stellar+"
      "Network+%3B+September+2015&xdr=" +
      replaced(replaced(replaced(envelope, "+", "%2B"), "/", "%2F"), "=", "%3D"));
  forms.push_back("```json\n" + forms[1] + "\n```");
  // The Lab shows any envelope under whichever network was last chosen there.
  forms.push_back(replaced(forms[5], "id=mainnet", "id=testnet"));
  const Words rest{"--state", desk_file("assets.json"), "--json"};
  for (const std::string& form : forms) {
    cli.write("held", "\xef\xbb\xbf" + form + "\r\n");
    for (const char* command : {"debug", "simulate"}) {
      for (const Ran& ran : {cli(Words{command, "held"} + rest), cli(Words{command, form} + rest),
                             cli(Words{command} + rest, form)}) {
        ASSERT_EQ(ran.code, 0) << command << " " << form << ran.err;
        for (const char* name : {"transaction", "cost", "failure", "trial"})
          EXPECT_EQ(ran.json()[name], expected[name]) << command << " " << form;
      }
    }
  }
}

TEST(Held, AnEnvelopeThatIsNotRunHasNoOutcomeAndNoCost) {
  const Cli cli;
  const Json bare = report_of(cli, {"debug", desk_file("send-max.xdr")});
  EXPECT_EQ(bare["status"], "unknown");
  EXPECT_EQ(bare["cost"], Json());
  EXPECT_EQ(bare["call"], "XLM::transfer");
  EXPECT_THAT(to_text(bare["cause"]), AllOf(HasSubstr("--network"), HasSubstr("--state")));
  EXPECT_THAT(cli.ok({"debug", desk_file("send-max.xdr")}).out, ::testing::Not(HasSubstr("CPU")));
  expect_refusal(cli({"debug", desk_file("send-max.xdr"), "--profile"}), {"cannot be run"});
  expect_refusal(cli({"debug", desk_file("send-max.xdr"), "--wasm", desk_file("desk.wasm")}),
                 {"--generate-trace"});

  const Json horizon = report_of(cli, {"debug", desk_file("saved/horizon.json")});
  EXPECT_EQ(horizon["status"], "failed");
  EXPECT_EQ(horizon["network"], "mainnet");
  EXPECT_EQ(horizon["ledger"], 65'000'000);
  EXPECT_THAT(notes_of(horizon), HasSubstr("charged it 6,520 stroops"));
}

TEST(Held, DiagnosticsGiveTheCauseAndWithCodeItsName) {
  const Cli cli;
  const Json reply = parse_json(desk_text("saved/simulate-reply.json"));
  const std::string escaped = to_text(reply["result"]["error"]);
  for (const std::string& form :
       {desk_text("saved/simulate-reply.json"), desk_text("saved/event-log.txt"), escaped,
        "error: transaction simulation failed: " + desk_text("saved/event-log.txt"),
        replaced(desk_text("saved/event-log.txt"), ", ", ",\r\n"),
        replaced(desk_text("saved/event-log.txt"), " ", "\u00a0"),
        to_text(reply["result"]["events"])}) {
    for (const char* command : {"debug", "simulate"}) {
      const Json alone = cli({command, "--json"}, form).json();
      EXPECT_EQ(alone["call"], "CBOL…6R6F::spend") << form;
      EXPECT_EQ(alone["failure"]["message"], "CBOL…6R6F raised its error #2.") << form;
      EXPECT_THAT(notes_of(alone), HasSubstr("(GA2P…FVD3, 5000)"));
      EXPECT_EQ(cli({command, "--json", "--state", desk_file("wallets.json")}, form)
                    .json()["failure"]["error_name"],
                "OverCap");
    }
  }
  const Json refused = report_of(cli, {"debug", desk_file("saved/send-reply.json")});
  EXPECT_EQ(refused["result"], "TxSorobanInvalid");
  EXPECT_THAT(to_text(refused["failure"]), AllOf(HasSubstr("asks for 408,000,000"),
                                                 HasSubstr("Declare no more than 400,000,000")));
}

TEST(Held, APrintedLogHasAnAssetsFiguresAndItsTextStaysText) {
  const char* xlm = "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA";
  const char* payer = "GDYEP3FV25R5MY7YOOMRXFYXYWUF6L6CGGHPH5AUTM55KXP7Z6XAVFIU";
  const std::string log = fmt::format(
      "HostError: Error(Contract, #10)\n\nEvent log (newest first):\n"
      "   0: [Diagnostic Event] contract:{0}, topics:[error, Error(Contract, #10)], "
      "data:[\"balance is "
      "not sufficient to spend\", {{amount: 40, authorized: true, clawback: false}}, 1000]\n"
      "   1: [Diagnostic Event] contract:{0}, topics:[log], data:[\"say \"no\" \x1b[2J\", "
      "Bytes(0aff), [Void, -3]]\n"
      "   2: [Diagnostic Event] topics:[fn_call, {0}, transfer], data:[{1}, {0}, 1000]\n"
      "   3: [Diagnostic Event] topics:[fn_call, {0}, cut",
      xlm, payer);
  const Ran ran = Cli()({"debug"}, log);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("GDYE…VFIU has 40 of XLM, so it can send 40"),
                             HasSubstr("say \"no\""), HasSubstr("0x0aff, [(), -3]"),
                             HasSubstr("break off"), ::testing::Not(HasSubstr("\x1b"))));
  // However a log is cut, what is read of it is whole events.
  for (std::size_t size = 0; size < log.size(); ++size) {
    for (const Bytes& event : read_event_log(log.substr(0, size)).value_or(EventLog()).events)
      EXPECT_NO_THROW(xdr::to_json("DiagnosticEvent", event)) << size;
  }
}

TEST(Held, WhatHoldsNoTransactionIsRefusedWithItsCause) {
  const Cli cli;
  const std::pair<std::string, const char*> inputs[] = {
      {desk_text("saved/entries-reply.json"), "go with --state"},
      {desk_text("saved/lab-link.txt").substr(0, 301), "cut short"},
      {"https://lab.stellar.org/xdr/view", "no envelope and no hash"},
      {R"({"result": {"error": "Could not unmarshal transaction"}})", "Could not unmarshal"},
      {fmt::format("[{0}, {0}]", desk_text("saved/horizon.json")), "2 records"},
      {"", "it is empty"}};
  for (const auto& [input, cause] : inputs) {
    for (const char* command : {"debug", "simulate"})
      expect_refusal(cli({command}, input), {cause});
  }
}

TEST(Held, AReplyOfEntriesIsAState) {
  const Cli cli;
  const Json lacking = simulated_on_desk(cli, "send-max.xdr", "saved/entries-reply.json");
  EXPECT_EQ(lacking["failure"]["kind"], "missing_input");
  EXPECT_EQ(lacking["ledger"], 65'000'001);

  Json reply{{"latestLedger", 64'999'999}};
  const Json snapshot = parse_json(desk_text("assets.json"));
  for (const Json& item : snapshot["ledger_entries"]) {
    reply["entries"].push_back({{"dataJson", item["entry"]["data"]},
                                {"lastModifiedLedgerSeq", 1},
                                {"liveUntilLedgerSeq", item["live_until"]}});
  }
  cli.write("reply.json", to_text(reply));
  const Words command{"simulate", desk_file("send-max.xdr"), "--state", "reply.json"};
  const Json expected = simulated_on_desk(cli, "send-max.xdr", "assets.json");
  for (const char* name : {"transaction", "cost", "failure"})
    EXPECT_EQ(report_of(cli, command)[name], expected[name]);

  expect_refusal(cli({"simulate", desk_file("send-max.xdr"), "--state", desk_file("assets.json"),
                      "--network", "testnet"}),
                 {"not a snapshot of testnet"});

  reply["latestLedger"] = 900'000;
  cli.write("reply.json", to_text(reply));
  expect_refusal(cli(command), {"which network", "--network"});
  EXPECT_EQ(report_of(cli, command + Words{"--network", "testnet"})["network"],
            "a snapshot of testnet");
}

class HeldOnAChain : public OnEachChain {};

TEST_P(HeldOnAChain, AnEnvelopeIsReplayedIfItWasAppliedAndElseSimulated) {
  const Cli cli;
  const FakeRpc server(add_stream);
  const std::string envelope =
      encode_xdr("TransactionEnvelope", server.envelope_of(add.transaction));
  for (const Words& source : {server.flags(), add_stream.options()}) {
    const Json report = report_of(cli, Words{"debug", envelope} + source);
    EXPECT_EQ(report["fidelity"], "exact");
    EXPECT_EQ(report["cost"], add.figures());
  }
  const Json unsent =
      report_of(cli, Words{"debug", envelope} + FakeRpc(add_stream, {{"end", 8}}).flags());
  EXPECT_EQ(unsent["trial"]["as_declared"]["passes"], true);
  EXPECT_EQ(unsent["chain"], Json());
}

INSTANTIATE_TEST_SUITE_P(EachMaker, HeldOnAChain, makers, name_of_maker);

}  // namespace
}  // namespace soroprof::test
