// What will fail next: risks, and stellar-core's checks of an envelope.
#include <gmock/gmock.h>

#include "base/crypto.h"
#include "ledger/history/ledger.h"
#include "ledger/sandbox/local_ledger.h"
#include "ledger/view/networks.h"
#include "support/cases.h"
#include "support/stellar_xdr.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Json simulated(const Cli& cli, const Path& envelope, const Path& state, const Words& more = {}) {
  return report_of(cli, Words{"simulate", envelope, "--state", state} + more);
}

// The same state, some ledgers later.
Path later(const Cli& cli, const char* state, int ledgers) {
  Json json = parse_json(read_file(case_file(state)));
  json["sequence_number"] = json["sequence_number"].get<int>() + ledgers;
  cli.write("later.json", to_text(json));
  return "later.json";
}

TEST(Risks, OfAThresholdComeTrueInJustThatLedger) {
  const Cli cli;
  const Path envelope = case_file("envelopes/keep-alive.xdr");
  const char* state = "states/near-threshold.json";
  const Json risks = simulated(cli, envelope, case_file(state))["risks"];
  ASSERT_EQ(risks.size(), 1);
  EXPECT_EQ(risks[0]["kind"], "extends");
  EXPECT_EQ(risks[0]["key"], "persistent Row(1)");
  EXPECT_EQ(risks[0]["fee"], 44'852);
  EXPECT_THAT(to_text(risks[0]["failure"]), HasSubstr("its resource fee leaves 726"));
  const int ledgers = risks[0]["ledgers"];
  EXPECT_EQ(
      simulated(cli, envelope, later(cli, state, ledgers - 1))["trial"]["as_declared"]["passes"],
      true);
  EXPECT_EQ(simulated(cli, envelope, later(cli, state, ledgers))["trial"]["as_declared"]["passes"],
            false);
  EXPECT_EQ(simulated(cli, envelope, case_file("states/past-threshold.json"))["fee"]["total"],
            44'852);
  EXPECT_EQ(simulated(cli, envelope, case_file(state), {"--risk-ledgers", "1"})["risks"],
            Json::array());
}

TEST(Risks, OfAnEntryThatExpiresGiveWhatRestoringItCosts) {
  const Cli cli;
  const Path envelope = case_file("envelopes/read.xdr");
  const char* state = "states/expires-soon.json";
  const Json risk =
      simulated(cli, envelope, case_file(state), {"--trace-output", "t.json"})["risks"].at(0);
  EXPECT_THAT(to_text(risk["message"]), HasSubstr("expires in 2 ledgers"));
  EXPECT_EQ(simulated(cli, envelope, later(cli, state, 2))["trial"]["as_declared"]["passes"], true);
  EXPECT_EQ(risk["fee"], simulated(cli, envelope, later(cli, state, 3))["fee"]["total"]);
  EXPECT_EQ(cli.ok({"profile", "t.json", "--json"}).json()["risks"].at(0), risk);

  const Words read{"read", "--id", "1"};
  EXPECT_EQ(
      report_of(cli, {"run", "--state", case_file(state), "--id", lab_address}, read)["risks"].at(
          0)["ledgers"],
      2);
  EXPECT_FALSE(
      report_of(cli, {"run", case_file("wasm/lab.wasm")}, {"put", "--id", "1"}).contains("risks"));
}

class EnvelopeChecks : public ::testing::Test {
 protected:
  EnvelopeChecks() {
    for (Json& item : state["ledger_entries"]) {
      if (item["entry"]["data"].contains("account")) account = &item["entry"]["data"]["account"];
    }
  }
  Json report_on(const Json& changed) {
    cli.write("e.xdr", encode_xdr("TransactionEnvelope", changed));
    cli.write("s.json", to_text(state));
    return simulated(cli, "e.xdr", "s.json");
  }
  std::string verdict(const Json& changed) {
    return to_text(report_on(changed)["trial"]["as_declared"]["failure"]);
  }
  std::string verdict_with(const char* name, const Json& value) {
    Json changed = envelope;
    changed["tx"]["tx"][name] = value;
    return verdict(changed);
  }

  Cli cli;
  Json state = parse_json(read_file(case_file("states/expires-soon.json")));
  Json* account = nullptr;
  Json envelope = decode_xdr("TransactionEnvelope",
                             std::string(trimmed(read_file(case_file("envelopes/read.xdr")))));
};

// The rules are those of stellar-core's TransactionFrame::commonValid.
TEST_F(EnvelopeChecks, AreThoseOfStellarCore) {
  const auto bounds = [](int first, int last) {
    return Json{
        {"time", {{"min_time", std::to_string(first)}, {"max_time", std::to_string(last)}}}};
  };
  const int resource_fee = std::stoi(string_of(envelope["tx"]["tx"]["ext"]["v1"]["resource_fee"]));
  const int now = state["timestamp"];
  EXPECT_THAT(to_text(simulated(cli, case_file("envelopes/low-fee.xdr"),
                                case_file("states/true-ttl.json"))["trial"]),
              HasSubstr("its fee of 100 is under its resource fee"));
  EXPECT_EQ(verdict_with("fee", resource_fee + 100), "null");
  EXPECT_THAT(verdict_with("fee", resource_fee + 99), HasSubstr("leaves 99 stroops"));
  EXPECT_THAT(verdict_with("seq_num", "7"), HasSubstr("its sequence number is 7"));
  EXPECT_THAT(verdict_with("memo", {{"id", "1"}}), HasSubstr("no memo"));
  EXPECT_EQ(verdict_with("cond", bounds(now, now)), "null");
  EXPECT_THAT(verdict_with("cond", bounds(now + 1, 0)), HasSubstr("not valid before"));
  EXPECT_THAT(verdict_with("cond", bounds(0, now - 1)), HasSubstr("valid only until"));

  const Json bump{{"fee_source", envelope["tx"]["tx"]["source_account"]},
                  {"fee", std::to_string(resource_fee + 199)},
                  {"inner_tx", envelope},
                  {"ext", "v0"}};
  EXPECT_THAT(verdict({{"tx_fee_bump", {{"tx", bump}, {"signatures", Json::array()}}}}),
              HasSubstr("the least is 200"));
  (*account)["balance"] = std::to_string(2 * state["base_reserve"].get<int>() + 5);
  EXPECT_THAT(verdict(envelope), HasSubstr("has 5 beyond its reserve"));
}

TEST_F(EnvelopeChecks, WeighTheSignaturesThatThereAre) {
  const SigningKey key = key_for("cosigner");
  (*account)["signers"] = Json::array({{{"key", address_of(key)}, {"weight", 2}}});
  const auto signed_for = [&](std::string_view passphrase) {
    const Bytes hash =
        decode_envelope(from_base64(encode_xdr("TransactionEnvelope", envelope)).value(),
                        sha256(passphrase))
            .hash;
    Json changed = envelope;
    changed["tx"]["signatures"] = Json::array(
        {{{"hint", to_hex(key.public_key().substr(28))}, {"signature", to_hex(key.sign(hash))}}});
    return changed;
  };
  (*account)["thresholds"] = "01000200";
  EXPECT_THAT(notes_of(report_on(signed_for(mainnet.passphrase))),
              ::testing::Not(HasSubstr("Sign it")));
  EXPECT_THAT(notes_of(report_on(signed_for(testnet.passphrase))), HasSubstr("weigh 0"));
  (*account)["thresholds"] = "01000300";
  EXPECT_THAT(notes_of(report_on(signed_for(mainnet.passphrase))),
              HasSubstr("weigh 2, and 3 is needed"));
}

}  // namespace
}  // namespace soroprof::test
