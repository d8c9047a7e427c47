// `simulate --assemble`, and what the clock and other entries do to a transaction.
#include <gmock/gmock.h>

#include "base/lists.h"
#include "base/text.h"
#include "ledger/history/ledger.h"
#include "support/cases.h"
#include "support/stellar_xdr.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::vector<Path> case_files(const char* one, const char* other, const char* suffix) {
  const auto has_suffix = [&](std::string_view name) { return name.ends_with(suffix); };
  std::vector<Path> files = files_under(case_file(one), has_suffix);
  append(files, files_under(case_file(other), has_suffix));
  std::erase_if(files, [](const Path& file) { return file.parent_path().filename() == "saved"; });
  return files;
}

TEST(Assembly, PrintsOnlyWhatPassesAsDeclared) {
  const Cli cli;
  std::set<std::string> assembled;
  for (const Path& state : case_files("states", "desk", ".json")) {
    for (const Path& envelope : case_files("envelopes", "desk", ".xdr")) {
      const Words source{"--state", state};
      const Ran made = cli(Words{"simulate", envelope, "--assemble"} + source);
      if (made.code != 0) {
        EXPECT_EQ(made.out, "");
        // What can pass is refused only for want of signatures.
        if (made.code == 1) {
          EXPECT_THAT(made.err, HasSubstr("Within the network's limits")) << envelope << state;
          EXPECT_THAT(made.err, ::testing::Not(HasSubstr("limits, the call passes")))
              << envelope << state;
        }
        continue;
      }
      assembled.insert(envelope.stem());
      const Json report = cli(Words{"simulate", "--json"} + source, made.out).json();
      EXPECT_EQ(report["trial"]["as_declared"]["passes"], true) << envelope << state;
      EXPECT_THAT(
          terms_of(decode_envelope(from_base64(made.out).value(), sha256("")))[0].signatures,
          ::testing::IsEmpty());
    }
  }
  EXPECT_THAT(assembled,
              ::testing::IsSupersetOf({"extend", "restore", "low-fee", "read", "scan-four",
                                       "guardian-signed", "round", "first-transaction"}));
}

TEST(Assembly, KeepsTheBidAndSaysWhyItCannot) {
  const Cli cli;
  const auto transaction_in = [](const std::string& text) {
    return decode_xdr("TransactionEnvelope", std::string(trimmed(text)))["tx"]["tx"];
  };
  const auto bid_of = [](const Json& transaction) {
    return to_signed(transaction["fee"]) - to_signed(transaction["ext"]["v1"]["resource_fee"]);
  };
  const Json before = transaction_in(read_file(desk_file("time-bound.xdr")));
  const Json after = transaction_in(cli.ok({"simulate", desk_file("time-bound.xdr"), "--state",
                                            desk_file("desk.json"), "--assemble"})
                                        .out);
  EXPECT_EQ(bid_of(after), bid_of(before));
  for (const char* name : {"source_account", "seq_num", "cond", "operations"})
    EXPECT_EQ(after[name], before[name]);

  const Ran over =
      cli({"simulate", desk_file("scan.xdr"), "--state", desk_file("archived.json"), "--assemble"});
  EXPECT_EQ(over.code, 1);
  EXPECT_THAT(over.err, HasSubstr("Restore 1 entry first"));
  expect_refusal(cli({"simulate", case_file("envelopes/wallet-unsigned.xdr"), "--state",
                      case_file("states/wallet.json"), "--assemble"}),
                 {"authorisation entries signed by C"});
  expect_refusal(cli({"simulate", desk_file("round.xdr"), "--assemble", "--json"}),
                 {"--assemble", "--json"});
}

// The risk of each envelope, and whether it passes as declared so many ledgers and seconds later.
class ClockRisks : public ::testing::Test {
 protected:
  [[nodiscard]] Json risk_of(const char* envelope) const {
    const Json risks = simulated_on_desk(cli, envelope, "desk.json")["risks"];
    EXPECT_EQ(risks.size(), 1);
    return risks.at(0);
  }
  [[nodiscard]] bool passes_after(const char* envelope, int ledgers, int seconds) const {
    Json state = parse_json(read_file(desk_file("desk.json")));
    state["sequence_number"] = state["sequence_number"].get<int>() + ledgers;
    cli.write("later.json", to_text(state));
    const std::string time = std::to_string(state["timestamp"].get<std::int64_t>() + seconds);
    return report_of(cli, {"simulate", desk_file(envelope), "--state", "later.json", "--timestamp",
                           time})["trial"]["as_declared"]["passes"];
  }

  Cli cli;
};

TEST_F(ClockRisks, ComeTrueJustWhenTheySay) {
  const Json signature = risk_of("expires-soon.xdr");
  EXPECT_EQ(signature["kind"], "signature");
  EXPECT_EQ(signature["ledgers"], 3);
  EXPECT_TRUE(passes_after("expires-soon.xdr", 3, 0));
  EXPECT_FALSE(passes_after("expires-soon.xdr", 4, 0));

  EXPECT_EQ(risk_of("time-bound.xdr")["seconds"], 12);
  EXPECT_TRUE(passes_after("time-bound.xdr", 0, 12));
  EXPECT_FALSE(passes_after("time-bound.xdr", 0, 13));

  const Json round = risk_of("round.xdr");
  EXPECT_EQ(round["ledgers"], 40);
  EXPECT_EQ(round["key"], "temporary Round(1083334)");
  EXPECT_TRUE(passes_after("round.xdr", 39, 0));
  EXPECT_FALSE(passes_after("round.xdr", 40, 0));
  EXPECT_EQ(simulated_on_desk(cli, "round.xdr", "desk.json", {"--risk-ledgers", "39"})["risks"],
            Json::array());
}

TEST(Overrides, AndATimestampAreReportedAsAChange) {
  const Cli cli;
  Json entries = parse_json(read_file(desk_file("assets.json")))["ledger_entries"];
  entries[0]["entry"]["data"]["account"]["balance"] = "90000000";
  cli.write("rich.json", to_text({{"ledger_entries", Json::array({entries[0]})}}));
  const Words changes{"--override", "rich.json", "--timestamp", "1800000000"};
  EXPECT_EQ(
      simulated_on_desk(cli, "send-max.xdr", "assets.json", {"--trace-output", "t.json"})["status"],
      "failed");
  for (const Json& report : {simulated_on_desk(cli, "send-max.xdr", "assets.json", changes),
                             report_of(cli, Words{"debug", "t.json"} + changes)}) {
    EXPECT_EQ(report["status"], "success");
    EXPECT_EQ(report["close_time"], 1'800'000'000);
    EXPECT_THAT(to_text(report["trial"]["change"]),
                AllOf(HasSubstr("at 2027-01-15T08:00:00Z"), HasSubstr("VFIU as in rich.json")));
  }
  EXPECT_THAT(
      to_text(simulated_on_desk(cli, "scan-four.xdr", "archived.json",
                                {"--override", desk_file("saved/entries-reply.json")})["trial"]),
      HasSubstr("of which it uses none"));
}

}  // namespace
}  // namespace soroprof::test
