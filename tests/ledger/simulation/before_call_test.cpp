// What stellar-core does to the accounts of a transaction before its call, and what it refuses. The
// expected values are worked by hand from its TransactionFrame.cpp and SignatureChecker.cpp.
#include "ledger/simulation/before_call.h"

#include <gmock/gmock.h>

#include "base/crypto.h"
#include "ledger/sandbox/local_ledger.h"
#include "ledger/simulation/simulation.h"
#include "support/cases.h"
#include "support/stellar_xdr.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Json desk_simulation(const char* envelope, const char* state) {
  return report_of(Cli(), {"simulate", case_file(envelope), "--state", case_file(state)});
}

TEST(Simulate, TakesTheFeeBeforeTheCall) {
  const Json report = desk_simulation("desk/send-max.xdr", "desk/assets.json");
  EXPECT_EQ(report["status"], "failed");
  EXPECT_EQ(report["result"], "Error(Contract, #10)");
  for (const char* verdict : {"as_declared", "within_limits"})
    EXPECT_THAT(to_text(report["trial"][verdict]["failure"]), HasSubstr("#10"));
}

TEST(Simulate, ExtendsTheSourceOnItsFirstTransaction) {
  const Json trial =
      desk_simulation("desk/first-transaction.xdr", "desk/new-account.json")["trial"];
  EXPECT_EQ(trial["as_declared"]["passes"], false);
  EXPECT_EQ(trial["within_limits"]["passes"], true);
  for (const char* resource : {"disk_read_bytes", "write_bytes"})
    EXPECT_EQ(trial["resources"][resource]["suggested"], 236);
}

// A payment of XLM, by an account that has 10,000,000 stroops beyond its reserve.
class BeforeACall : public ::testing::Test {
 protected:
  static constexpr std::int64_t spendable = 10'000'000;
  static constexpr std::int64_t resource_fee = 20'000;

  BeforeACall() {
    for (const Json& item : state["ledger_entries"]) entries.push_back(item["entry"]);
    send(1);
  }

  Json& transaction() { return envelope["tx"]["tx"]; }
  Json& operation() { return transaction()["operations"][0]["body"]["invoke_host_function"]; }
  Json& footprint() { return transaction()["ext"]["v1"]["resources"]["footprint"]; }
  Json& sender() { return entries[0]["data"]["account"]; }
  Json& receiver() { return entries[1]["data"]["account"]; }
  void send(std::int64_t stroops) {
    const Json amount{{"i128", std::to_string(stroops)}};
    operation()["host_function"]["invoke_contract"]["args"][2] = amount;
    operation()["auth"][0]["root_invocation"]["function"]["contract_fn"]["args"][2] = amount;
  }
  void bump_by(const Json& payer) {
    envelope = {{"tx_fee_bump",
                 {{"tx",
                   {{"fee_source", payer["account_id"]},
                    {"fee", resource_fee + 200},
                    {"inner_tx", envelope},
                    {"ext", "v0"}}},
                  {"signatures", Json::array()}}}};
  }
  void require_signers(const Json& signers) {
    transaction()["cond"] = {{"v2",
                              {{"time_bounds", nullptr},
                               {"ledger_bounds", nullptr},
                               {"min_seq_num", nullptr},
                               {"min_seq_age", 0},
                               {"min_seq_ledger_gap", 0},
                               {"extra_signers", signers}}}};
  }
  void add_setting(const Json& setting) {
    entries.push_back(
        {{"last_modified_ledger_seq", 1}, {"data", {{"config_setting", setting}}}, {"ext", "v0"}});
  }
  void add_signature(ByteView key, ByteView signature) {
    envelope["tx"]["signatures"].push_back(
        {{"hint", to_hex(key.substr(28))}, {"signature", to_hex(signature)}});
  }
  void sign_by(const SigningKey& key) { add_signature(key.public_key(), key.sign(decoded().hash)); }
  static Json signer_key(std::uint32_t type, const Bytes& rest) {
    return xdr::to_json("SignerKey", big_endian32(type) + rest);
  }

  [[nodiscard]] Envelope decoded() const {
    return decode_envelope(xdr::from_json("TransactionEnvelope", envelope), base.ledger.network_id);
  }
  [[nodiscard]] LedgerView view() const {
    LedgerView made = base;
    made.find = [this](const Bytes& key) {
      for (const Json& json : entries) {
        const Bytes entry = xdr::from_json("LedgerEntry", json);
        if (xdr::key_of(entry) == key) return LedgerEntry::at_rest(key, entry, 66'000'000);
      }
      return LedgerEntry{key};
    };
    return made;
  }
  [[nodiscard]] RunInfo run() const {
    return simulate(Profiler({.thorough = false}), decoded().xdr, view()).profile.run;
  }
  [[nodiscard]] std::string as_declared() const { return run().simulation->as_declared->failure; }
  [[nodiscard]] std::string at_best() const { return run().simulation->within_limits.failure; }
  [[nodiscard]] Json as_the_call_sees(const Json& account) const {
    const Bytes key = xdr::account_key(string_of(account["account_id"]));
    return xdr::to_json("LedgerEntry",
                        before_call(view(), decoded()).find(key).entry)["data"]["account"];
  }
  [[nodiscard]] std::uint64_t least_fee() const {
    return run().simulation->resources.back().measured;
  }

  LedgerView base = snapshot_view({.state = case_file("desk/assets.json"), .risk_ledgers = 0},
                                  SnapshotUse::transaction);
  Json state = parse_json(read_file(case_file("desk/assets.json")));
  std::vector<Json> entries;
  Json envelope = decode_xdr("TransactionEnvelope",
                             std::string(trimmed(read_file(case_file("desk/send-max.xdr")))));
};

TEST_F(BeforeACall, ThePayerCanSendJustWhatItsFeeLeaves) {
  send(spendable - resource_fee - 100);
  EXPECT_EQ(as_declared(), "");
  send(spendable - resource_fee - 99);
  EXPECT_THAT(as_declared(), HasSubstr("#10"));
  EXPECT_EQ(at_best(), "") << "it needs a smaller resource fee than it declares";
}

TEST_F(BeforeACall, WhatIsSuggestedLeavesEnoughToSend) {
  const auto least = static_cast<std::int64_t>(least_fee());
  send(spendable - least - 99);
  EXPECT_THAT(at_best(), HasSubstr("#10"));

  send(spendable - least - 100);
  Json& data = transaction()["ext"]["v1"];
  for (const DeclaredResource& row : std::vector(run().simulation->resources))
    (row.name == "resource_fee" ? data : data["resources"])[row.name] = row.suggested;
  transaction()["fee"] = to_signed(data["resource_fee"]) + 100;
  EXPECT_EQ(as_declared(), "");
}

TEST_F(BeforeACall, ABareEnvelopePaysTheFeeThatItWouldDeclare) {
  transaction()["ext"] = "v0";
  transaction()["fee"] = 100;
  send(spendable - 100);
  EXPECT_EQ(run().result, "Error(Contract, #10)");
  send(spendable - resource_fee);
  EXPECT_EQ(run().status, Status::success);
}

TEST_F(BeforeACall, ABusyNetworkMayTakeTheWholeBid) {
  transaction()["fee"] = resource_fee + 5'000;
  send(spendable - resource_fee - 5'000);
  EXPECT_EQ(as_declared(), "");
  send(spendable - resource_fee - 4'999);
  EXPECT_THAT(as_declared(), AllOf(HasSubstr("up to 4,900 more stroops"), HasSubstr("#10")));
}

TEST_F(BeforeACall, AFeeBumpPaysInPlaceOfTheSource) {
  send(spendable);
  bump_by(receiver());
  EXPECT_EQ(as_declared(), "");
  EXPECT_EQ(to_signed(as_the_call_sees(receiver())["balance"]), 100'000'000'000 - 20'200);
  EXPECT_EQ(as_the_call_sees(receiver())["ext"], "v0");
  const Json source = as_the_call_sees(sender());
  EXPECT_EQ(source["balance"], sender()["balance"]);
  EXPECT_EQ(source["seq_num"], "2");
  EXPECT_EQ(source["ext"]["v1"]["ext"]["v2"]["ext"]["v3"],
            parse_json(R"({"ext": "v0", "seq_ledger": 65000000, "seq_time": "1796000000"})"));
}

TEST_F(BeforeACall, AOneTimeSignerIsRemovedAndFreesItsReserve) {
  send(spendable + 5'000'000 - resource_fee - 100);
  EXPECT_THAT(as_declared(), HasSubstr("#10"));
  sender()["signers"] = Json::array({{{"key", signer_key(1, decoded().hash)}, {"weight", 1}}});
  EXPECT_EQ(as_declared(), "");
  EXPECT_EQ(as_the_call_sees(sender())["signers"], Json::array());
}

TEST_F(BeforeACall, TheSponsorOfAOneTimeSignerIsReleased) {
  const auto sponsorship = [](int sponsored, int sponsoring, const Json& sponsors) {
    const Json second{{"num_sponsored", sponsored},
                      {"num_sponsoring", sponsoring},
                      {"signer_sponsoring_i_ds", sponsors},
                      {"ext", "v0"}};
    return Json{
        {"v1", {{"liabilities", {{"buying", "0"}, {"selling", "0"}}}, {"ext", {{"v2", second}}}}}};
  };
  const Json other{{"key", address_of(key_for("other"))}, {"weight", 1}};
  sender()["signers"] =
      Json::array({other, {{"key", signer_key(1, decoded().hash)}, {"weight", 1}}});
  sender()["ext"] = sponsorship(1, 0, Json::array({nullptr, receiver()["account_id"]}));
  receiver()["ext"] = sponsorship(0, 3, Json::array());
  EXPECT_EQ(as_the_call_sees(receiver())["ext"], sponsorship(0, 2, Json::array()));
  Json source = as_the_call_sees(sender());
  EXPECT_EQ(source["signers"], Json::array({other}));
  EXPECT_EQ(source["num_sub_entries"], 1);
  source["ext"]["v1"]["ext"]["v2"]["ext"] = "v0";
  EXPECT_EQ(source["ext"], sponsorship(0, 0, Json::array({nullptr})));
}

TEST_F(BeforeACall, WhatNoDeclarationMendsFailsTheCall) {
  const std::uint64_t fee = least_fee();
  transaction()["seq_num"] = 7;
  EXPECT_EQ(run().status, Status::failed);
  EXPECT_THAT(at_best(), HasSubstr("its sequence number is 7"));
  EXPECT_EQ(least_fee(), fee);
  transaction()["ext"] = "v0";
  EXPECT_THAT(run().result, HasSubstr("its sequence number is 7"));

  transaction()["seq_num"] = std::int64_t{65'000'000} << 32;
  sender()["seq_num"] = (std::int64_t{65'000'000} << 32) - 1;
  EXPECT_THAT(at_best(), HasSubstr("that a new account gets"));
}

TEST_F(BeforeACall, ThePayerMustAffordTheFeeThatTheCallNeeds) {
  const Json instance = entries[2]["data"]["contract_data"]["contract"];
  operation() = {{"host_function",
                  {{"invoke_contract",
                    {{"contract_address", instance},
                     {"function_name", "decimals"},
                     {"args", Json::array()}}}}},
                 {"auth", Json::array()}};
  transaction()["ext"] = "v0";
  const std::uint64_t fee = least_fee() + 100;
  sender()["balance"] = 20'000'000 + fee;
  EXPECT_EQ(at_best(), "");
  sender()["balance"] = 20'000'000 + fee - 1;
  EXPECT_THAT(at_best(), HasSubstr("beyond its reserve"));
}

TEST_F(BeforeACall, FrozenKeysAreRefusedUnlessTheTransactionIsExempt) {
  const Bytes key = xdr::account_key(string_of(receiver()["account_id"]));
  add_setting({{"frozen_ledger_keys", {{"keys", Json::array({to_hex(key)})}}}});
  EXPECT_THAT(as_declared(), HasSubstr("have frozen account"));
  EXPECT_THAT(at_best(), HasSubstr("have frozen account"));
  add_setting({{"freeze_bypass_txs", {{"tx_hashes", Json::array({to_hex(decoded().hash)})}}}});
  EXPECT_EQ(as_declared(), "");
}

TEST_F(BeforeACall, ATrustlineInTheFootprintMustBeOneThatCanExist) {
  const auto verdict = [&](const Json& asset) {
    footprint()["read_only"][1] = {
        {"trustline", {{"account_id", sender()["account_id"]}, {"asset", asset}}}};
    return as_declared();
  };
  const auto credit = [](const char* type, const char* code, const Json& issuer) {
    return Json{{type, {{"asset_code", code}, {"issuer", issuer["account_id"]}}}};
  };
  EXPECT_EQ(verdict(credit("credit_alphanum4", "USD", receiver())), "");
  EXPECT_EQ(verdict(credit("credit_alphanum12", "EURO2", receiver())), "");
  for (const Json& asset : {Json("native"), credit("credit_alphanum4", "USD", sender()),
                            credit("credit_alphanum4", "U$D", receiver()),
                            credit("credit_alphanum12", "EURO\\0", receiver())})
    EXPECT_THAT(verdict(asset), HasSubstr("its footprint has a trustline")) << asset;
}

TEST_F(BeforeACall, ExtraSignersMustBeWellFormed) {
  const Bytes key = key_for("extra").public_key();
  require_signers(Json::array({signer_key(0, key), signer_key(0, key)}));
  EXPECT_THAT(at_best(), HasSubstr("an extra signer twice"));
  require_signers(Json::array({signer_key(1, key)}));
  EXPECT_THAT(at_best(), HasSubstr("all the signers for its extra signers weigh 0"));
}

TEST_F(BeforeACall, EachKindOfSignerCountsAndASpareSignatureIsRefused) {
  for (const char* bytes : {"disk_read_bytes", "write_bytes"})
    transaction()["ext"]["v1"]["resources"][bytes] = 400;
  const SigningKey plain = key_for("plain");
  const SigningKey of_payload = key_for("of payload");
  sender()["thresholds"] = "00000200";
  sender()["signers"] = Json::array({{{"key", address_of(plain)}, {"weight", 1}},
                                     {{"key", signer_key(2, sha256("secret"))}, {"weight", 1}}});
  const Bytes payload("\0\0\0\1", 4);
  require_signers(
      Json::array({signer_key(3, of_payload.public_key() + big_endian32(4) + payload)}));
  sign_by(plain);
  add_signature(sha256("secret"), "secret");
  EXPECT_THAT(texts_of(run().notes), ::testing::Contains(HasSubstr("extra signers weigh 0")));
  Bytes hinted = of_payload.public_key();
  hinted.back() = static_cast<char>(hinted.back() ^ 1);
  add_signature(hinted, of_payload.sign(payload));
  EXPECT_EQ(as_declared(), "");
  EXPECT_THAT(texts_of(run().notes), ::testing::Not(::testing::Contains(HasSubstr("Sign it"))));

  sender()["thresholds"] = "00000100";
  EXPECT_THAT(as_declared(), HasSubstr("not valid or not needed"));
  EXPECT_EQ(at_best(), "");
  sender()["thresholds"] = "00000300";
  EXPECT_THAT(at_best(), HasSubstr("weigh 2, and 3 is needed"));
}

TEST_F(BeforeACall, TheFeeCoversEverySignatureThatIsStillToCome) {
  const auto size = [&] {
    return simulate(Profiler({.thorough = false}), decoded().xdr, view())
        .input->invocation.declared.transaction_bytes;
  };
  const std::size_t unsigned_size = decoded().xdr.size();
  EXPECT_EQ(size(), unsigned_size + 72);
  for (const char* name : {"a", "b", "c"})
    sender()["signers"].push_back({{"key", address_of(key_for(name))}, {"weight", 1}});
  sender()["thresholds"] = "01000300";
  EXPECT_EQ(size(), unsigned_size + 3 * std::size_t{72});
  sign_by(key_for("b"));
  EXPECT_EQ(size(), unsigned_size + 3 * std::size_t{72});
}

}  // namespace
}  // namespace soroprof::test
