#include "stellar/structures.h"

#include <gmock/gmock.h>

#include "base/crypto.h"
#include "stellar/describe.h"
#include "stellar/random_xdr.h"

namespace soroprof::test {
namespace {

constexpr int rounds = 300;

// Decodes what the crate encodes, and checks that encoding it again gives the same bytes.
template <typename Structure>
Structure through_crate(const char* type, const Json& json) {
  const Bytes bytes = xdr::from_json(type, json);
  auto structure = xdr::decode<Structure>(bytes);
  EXPECT_EQ(to_hex(xdr::encode(structure)), to_hex(bytes)) << json;
  return structure;
}

Value crate_value(const Json& json) { return through_crate<Value>("ScVal", json); }

Json json_of(const Value& value) { return xdr::to_json("ScVal", xdr::encode(value)); }

TEST(XdrValue, HasTheKindAndContentThatTheCrateGives) {
  RandomXdr random(1);
  for (int round = 0; round < 5 * rounds; ++round) {
    const Json json = random.value();
    const Value value = crate_value(json);
    ASSERT_EQ(kind_name(value.kind), json.is_string() ? string_of(json) : json.begin().key());
    if (is_number(value.kind)) {
      const std::string digits =
          json.front().is_string() ? string_of(json.front()) : to_text(json.front());
      EXPECT_EQ(value.digits(), digits);
      EXPECT_EQ(Value::of_number(value.kind, digits), value) << json;
    } else if (value.is(ValueKind::string)) {
      EXPECT_EQ(escaped_text(value.bytes), string_of(json.front()));
    } else if (value.is(ValueKind::address)) {
      EXPECT_EQ(value.address().text(), string_of(json.front()));
      EXPECT_EQ(Value::of_address(Address::of(string_of(json.front()))), value);
    } else if (value.is(ValueKind::vec) || value.is(ValueKind::map)) {
      EXPECT_EQ(value.items.size() + value.entries.size(), json.front().size());
      EXPECT_EQ(value.is_absent, json.front().is_null());
    }
  }
}

TEST(XdrValue, DamagedBytesAreRefusedOrReadWhole) {
  RandomXdr random(2);
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    Bytes bytes = xdr::from_json("ScVal", {{"vec", random.values()}});
    EXPECT_THROW(xdr::decode<Value>(bytes.substr(0, random.below(bytes.size()))), Malformed);
    EXPECT_THROW(xdr::decode<Value>(bytes + big_endian32(0)), Malformed);
    bytes[random.below(bytes.size())] = static_cast<char>(random.below(24));
    try {
      EXPECT_EQ(to_hex(xdr::encode(xdr::decode<Value>(bytes))), to_hex(bytes));
    } catch (const Malformed&) {
      ++refused;
      EXPECT_THROW(xdr::to_json("ScVal", bytes), Malformed) << to_hex(bytes);
    }
  }
  EXPECT_GT(refused, rounds / 4);
}

TEST(XdrValue, DepthAndLengthAreBounded) {
  const Bytes vec_of = big_endian32(16) + big_endian32(1);
  const auto nested = [&](int depth) {
    Bytes bytes;
    for (int level = 0; level < depth; ++level) bytes += vec_of + big_endian32(1);
    return bytes + big_endian32(1);
  };
  EXPECT_EQ(xdr::encode(xdr::decode<Value>(nested(200))), nested(200));
  EXPECT_THROW(xdr::decode<Value>(nested(100'000)), Malformed);
  EXPECT_EQ(describe_value(nested(100'000)), "a value that is too deep to show");
  EXPECT_THROW(xdr::decode<Value>(vec_of + big_endian32(UINT32_MAX)), Malformed);
  EXPECT_THROW(xdr::encode(Value::of_symbol(std::string(33, 'a'))), Malformed);
}

TEST(XdrValue, NumbersOutOfRangeAreRefused) {
  using enum ValueKind;
  EXPECT_EQ(Value::of_number(i32, "-2147483648").bytes, big_endian32(0x8000'0000));
  EXPECT_EQ(Value::of_number(i32, "-0").bytes, big_endian32(0));
  const std::pair<ValueKind, const char*> refused[] = {
      {i32, "2147483648"}, {i32, "-2147483649"}, {u32, "4294967296"}, {u32, "-1"},
      {u64, ""},           {i64, "-"},           {i64, "--1"},        {u128, "1a"}};
  for (const auto& [kind, digits] : refused)
    EXPECT_THROW(Value::of_number(kind, digits), Malformed) << digits;
}

TEST(XdrValue, AnInstanceIsChangedKeyByKey) {
  Value instance =
      crate_value({{"contract_instance", {{"executable", "stellar_asset"}, {"storage", nullptr}}}});
  for (const char* name : {"b", "c", "a", "b"})
    instance.set(Value::of_symbol(name),
                 Value::of_u32(static_cast<std::uint32_t>(instance.entries.size())));
  instance.erase(Value::of_symbol("c"));
  EXPECT_EQ(instance.field("c"), nullptr);
  EXPECT_EQ(*instance.field("b"), Value::of_u32(3));
  EXPECT_EQ(json_of(instance).front()["storage"],
            parse_json(R"([{"key": {"symbol": "a"}, "val": {"u32": 2}},
                           {"key": {"symbol": "b"}, "val": {"u32": 3}}])"));
}

TEST(XdrAddress, OnlyAWholeStrkeyIsOne) {
  // From SEP-23.
  const std::string account = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ";
  const Bytes key =
      from_hex("3f0c34bf93ad0d9971d04ccc90f705511c838aad9734a4a2fb0d7a03fc7fe89a").value();
  EXPECT_EQ(Address::of(account), Address::of_public_key(key));
  EXPECT_EQ(account_text(big_endian32(0) + key), account);
  EXPECT_TRUE(is_account_address(account));
  EXPECT_FALSE(is_contract_address(account));
  for (const std::string& text :
       {std::string("alice"), account.substr(0, 55) + "A", account + "\""})
    EXPECT_FALSE(is_address(text)) << text;
}

TEST(XdrStructures, KeysAndEntriesAgreeWithTheCrate) {
  RandomXdr random(3);
  for (int round = 0; round < rounds; ++round) {
    const Json trustline{{"account_id", random.account()}, {"asset", random.asset()}};
    EXPECT_EQ(through_crate<xdr::LedgerKey>("LedgerKey", {{"trustline", trustline}}).owner.text(),
              string_of(trustline["account_id"]));

    const bool is_temporary = random.below(2) == 0;
    Json data{{"contract", random.address()},
              {"key", random.value()},
              {"durability", is_temporary ? "temporary" : "persistent"}};
    const auto key = through_crate<xdr::LedgerKey>("LedgerKey", {{"contract_data", data}});
    EXPECT_EQ(json_of(key.key), data["key"]);
    EXPECT_EQ(key.durability == xdr::Durability::temporary, is_temporary);
    EXPECT_EQ(xdr::owner_of(xdr::encode(key)), string_of(data["contract"]));

    data.update({{"ext", "v0"}, {"val", random.value()}});
    const Json sponsored{{"v1", {{"sponsoring_id", random.account()}, {"ext", "v0"}}}};
    const auto entry = through_crate<xdr::DataEntry>(
        "LedgerEntry", {{"last_modified_ledger_seq", round},
                        {"data", {{"contract_data", data}}},
                        {"ext", is_temporary ? sponsored : Json("v0")}});
    EXPECT_EQ(xdr::key_of(xdr::encode(entry)), xdr::encode(key));
    EXPECT_EQ(json_of(entry.value), data["val"]);
  }
}

TEST(XdrStructures, AccountsOfEachVersionAgreeWithTheCrate) {
  RandomXdr random(10);
  const Json sponsor = random.account();
  const Json payload_signer =
      xdr::to_json("SignerKey", big_endian32(3) + random.bytes(32) + big_endian32(4) + "data");
  const Json extensions[] = {Json{{"liabilities", {{"buying", "6"}, {"selling", "7"}}}},
                             Json{{"num_sponsored", 8},
                                  {"num_sponsoring", 9},
                                  {"signer_sponsoring_i_ds", Json::array({nullptr, sponsor})}},
                             Json{{"seq_ledger", 10}, {"seq_time", "18446744073709551615"}}};
  Json json{{"account_id", random.account()},
            {"balance", "1"},
            {"seq_num", "-2"},
            {"num_sub_entries", 3},
            {"inflation_dest", random.account()},
            {"flags", 4},
            {"home_domain", "a.org"},
            {"thresholds", "01020304"},
            {"signers", Json::array({Json{{"key", random.account()}, {"weight", 1}},
                                     Json{{"key", payload_signer}, {"weight", 5}}})}};
  Json* last = &json;
  xdr::AccountEntry account;
  for (std::uint32_t version = 0; version <= 3; ++version) {
    if (version > 0) {
      (*last)["ext"] = {{"v" + std::to_string(version), extensions[version - 1]}};
      last = &(*last)["ext"].front();
    }
    (*last)["ext"] = "v0";
    account = through_crate<xdr::AccountEntry>(
        "LedgerEntry",
        {{"last_modified_ledger_seq", 11}, {"data", {{"account", json}}}, {"ext", "v0"}});
    EXPECT_EQ(account.version, version);
  }
  EXPECT_EQ(std::tuple(account.balance, account.sequence, account.sub_entries, account.flags,
                       account.signers.at(1).weight, account.buying, account.selling),
            std::tuple(1, -2, 3U, 4U, 5U, 6, 7));
  EXPECT_EQ(std::tuple(account.sponsored, account.sponsoring, account.sequence_ledger,
                       account.last_modified, account.sequence_time),
            std::tuple(8U, 9U, 10U, 11U, UINT64_MAX));
  EXPECT_EQ(account.signer_sponsors.at(1).account.text(), string_of(sponsor));
}

TEST(XdrStructures, ANewTrustlineAgreesWithTheCrate) {
  RandomXdr random(11);
  const std::string holder = string_of(random.account());
  const std::string issuer = string_of(random.account());
  for (const auto& [code, form] :
       {std::pair("USDC", "credit_alphanum4"), {"GOLDS", "credit_alphanum12"}}) {
    const xdr::TrustlineEntry ours{Address::of(holder),
                                   xdr::Asset::issued(code, Address::of(issuer)), 5};
    EXPECT_EQ(xdr::to_json("LedgerEntry", xdr::encode(ours))["data"]["trustline"],
              Json({{"account_id", holder},
                    {"asset", {{form, {{"asset_code", code}, {"issuer", issuer}}}}},
                    {"balance", "5"},
                    {"limit", "9223372036854775807"},
                    {"flags", 1},
                    {"ext", "v0"}}));
    EXPECT_EQ(asset_code(ours.asset), code);
  }
}

TEST(XdrStructures, AnInstanceTakesOtherWasmAndKeepsItsStorage) {
  RandomXdr random(4);
  for (int round = 0; round < 20; ++round) {
    const Json executable = random.executable();
    const Json storage = Json::array({Json{{"key", "void"}, {"val", random.value()}}});
    const auto instance_of = [&](const Json& code) {
      return crate_value({{"contract_instance", {{"executable", code}, {"storage", storage}}}});
    };
    const Bytes entry = xdr::encode(xdr::DataEntry{Address::of(string_of(random.contract())),
                                                   {ValueKind::instance_key},
                                                   instance_of(executable)});
    EXPECT_EQ(to_hex(xdr::wasm_hash_in(entry)),
              executable.contains("wasm") ? string_of(executable["wasm"]) : "");
    EXPECT_EQ(xdr::executable_in(entry).tag_key().empty(), !executable.contains("external_ref"));
    const Json hash = random.hash();
    EXPECT_EQ(xdr::decode<xdr::DataEntry>(xdr::with_wasm_hash(entry, hex_bytes(hash))).value,
              instance_of({{"wasm", hash}}));
  }
}

TEST(XdrStructures, FunctionsAndTheirContractsAgreeWithTheCrate) {
  RandomXdr random(5);
  EXPECT_EQ(through_crate<xdr::Function>("HostFunction", {{"upload_contract_wasm", "616263"}}).wasm,
            "abc");
  for (int round = 0; round < rounds; ++round) {
    const Json json = random.function("invoke_contract", "create_contract", "create_contract_v2");
    const auto function = through_crate<xdr::Function>("HostFunction", json);
    const Json& body = json.front();
    if (function.type == xdr::FunctionType::invoke) {
      EXPECT_EQ(function.contract.text(), string_of(body["contract_address"]));
      EXPECT_EQ(function.name, string_of(body["function_name"]));
      EXPECT_EQ(function.arguments, crate_value({{"vec", body["args"]}}).items);
      continue;
    }
    const Json preimage{{"network_id", random.hash()},
                        {"contract_id_preimage", body["contract_id_preimage"]}};
    EXPECT_EQ(function.origin.address_on(hex_bytes(preimage["network_id"])).id,
              sha256(xdr::from_json("HashIdPreimage", {{"contract_id", preimage}})));
  }
}

TEST(XdrStructures, AuthEntriesAndTheirPayloadsAgreeWithTheCrate) {
  RandomXdr random(6);
  for (int round = 0; round < rounds / 3; ++round) {
    const Json by{{"address", random.address()},
                  {"nonce", random.number()},
                  {"signature_expiration_ledger", random.below(UINT32_MAX)},
                  {"signature", random.value()}};
    const Json delegated{{"address_credentials", by}, {"delegates", random.delegates()}};
    const Json forms[] = {"source_account", Json{{"address", by}}, Json{{"address_v2", by}},
                          Json{{"address_with_delegates", delegated}}};
    const Json tree = random.auth_tree();
    const auto entry = through_crate<xdr::AuthEntry>(
        "SorobanAuthorizationEntry",
        {{"credentials", forms[round % 4]}, {"root_invocation", tree}});
    EXPECT_EQ(entry.signer.text(), round % 4 == 0 ? "" : string_of(by["address"]));
    if (entry.credentials != xdr::Credentials::address) continue;
    const Json preimage{{"network_id", random.hash()},
                        {"nonce", by["nonce"]},
                        {"signature_expiration_ledger", by["signature_expiration_ledger"]},
                        {"invocation", tree}};
    EXPECT_EQ(entry.payload(hex_bytes(preimage["network_id"])),
              sha256(xdr::from_json("HashIdPreimage", {{"soroban_authorization", preimage}})));
    const Json nonce{{"contract", by["address"]},
                     {"key", {{"ledger_key_nonce", {{"nonce", by["nonce"]}}}}},
                     {"durability", "temporary"}};
    EXPECT_EQ(entry.nonce_key(), xdr::from_json("LedgerKey", {{"contract_data", nonce}}));
  }
}

TEST(XdrStructures, EventsAgreeWithTheCrate) {
  RandomXdr random(7);
  for (int round = 0; round < rounds / 3; ++round) {
    const Json contract = round % 2 == 0 ? random.contract() : Json();
    const Json body{{"topics", random.values()}, {"data", random.value()}};
    const Json json{
        {"ext", "v0"}, {"contract_id", contract}, {"type", "contract"}, {"body", {{"v0", body}}}};
    const xdr::Event event =
        through_crate<xdr::DiagnosticEvent>(
            "DiagnosticEvent", {{"in_successful_contract_call", true}, {"event", json}})
            .event;
    EXPECT_EQ(or_null(event.contract.text()), contract);
    EXPECT_EQ(event.type, xdr::EventType::contract);
    EXPECT_EQ(json_of(Value::of_vec(event.topics)).front(), body["topics"]);
    EXPECT_EQ(json_of(event.data), body["data"]);
  }
}

}  // namespace
}  // namespace soroprof::test
