#include "local/sandbox/signing.h"

#include <algorithm>

#include "base/json.h"
#include "host/xdr.h"
#include "wasm/custom_sections.h"

namespace soroprof {
namespace {

// How long a wallet usually lets a signature live, in ledgers.
constexpr std::uint32_t signature_lifetime = 100;

// (func (export "__check_auth") (param i64 i64 i64) (result i64) (i64.const 2)), where 2 is void.
Bytes accepting_wasm(std::uint32_t protocol) {
  using namespace std::string_literals;

  return "\0asm\1\0\0\0"s + "\x01"s + sized("\x01\x60\x03\x7e\x7e\x7e\x01\x7e") + "\x03"s +
         sized("\x01\x00"s) + "\x07"s + sized("\x01"s + sized("__check_auth") + "\0\0"s) + "\x0a"s +
         sized("\x01"s + sized("\x00\x42\x02\x0b"s)) + wasm::protocol_section(protocol);
}

void stand_in_for_contract(const std::string& address, const LocalLedger& ledger,
                           StandIns& stand_ins) {
  const Bytes wasm = accepting_wasm(ledger.info.protocol);
  const std::uint32_t live_until = ledger.info.sequence + ledger.lifetime - 1;
  const Json instance{{"executable", {{"wasm", to_hex(sha256(wasm))}}}, {"storage", nullptr}};
  const Json data{{"ext", "v0"},
                  {"contract", address},
                  {"key", "ledger_key_contract_instance"},
                  {"durability", "persistent"},
                  {"val", {{"contract_instance", instance}}}};
  stand_ins.entries[xdr::code_key(sha256(wasm))] = {make_code_entry(ledger.info.protocol, wasm),
                                                    live_until};
  stand_ins.entries[xdr::instance_key(address)] = {
      xdr::from_json(
          "LedgerEntry",
          {{"last_modified_ledger_seq", 0}, {"data", {{"contract_data", data}}}, {"ext", "v0"}}),
      live_until};
}

SigningKey add_stand_in_signer(const std::string& address, LocalLedger& ledger) {
  constexpr int full_weight = 255;
  SigningKey key = key_for("stand-in signer");
  ledger.ensure_account(address);
  Json entry = xdr::to_json("LedgerEntry", ledger.find(xdr::account_key(address))->entry);
  Json& signers = entry["data"]["account"]["signers"];
  const Json signer{{"key", address_of(key)}, {"weight", full_weight}};
  if (std::count(signers.begin(), signers.end(), signer) == 0) {
    if (!signers.empty()) signers.erase(signers.size() - 1);  // So that the entry keeps its size.
    signers.push_back(signer);
    ledger.put(StoredEntry{xdr::from_json("LedgerEntry", entry)});
  }
  return key;
}

Json signature_of(const SigningKey& key, ByteView payload) {
  const auto pair = [](const char* name, ByteView bytes) {
    return Json{{"key", {{"symbol", name}}}, {"val", {{"bytes", to_hex(bytes)}}}};
  };
  const Json signature{{"map", Json::array({pair("public_key", key.public_key()),
                                            pair("signature", key.sign(payload))})}};
  return {{"vec", Json::array({signature})}};
}

}  // namespace

Bytes sign_auth(ByteView entry, LocalLedger& ledger, StandIns& stand_ins) {
  Json json = xdr::to_json("SorobanAuthorizationEntry", entry);
  if (!json["credentials"].contains("address")) return Bytes(entry);
  Json& credentials = json["credentials"]["address"];
  const std::string address = string_of(credentials["address"]);
  credentials["signature_expiration_ledger"] = ledger.info.sequence + signature_lifetime;
  const SigningKey* own = ledger.signing_key(address);
  if (own == nullptr) stand_ins.addresses.insert(address);
  if (is_contract_address(address)) {
    stand_in_for_contract(address, ledger, stand_ins);
  } else {
    const Json preimage{{"network_id", to_hex(ledger.info.network_id)},
                        {"nonce", credentials["nonce"]},
                        {"signature_expiration_ledger", credentials["signature_expiration_ledger"]},
                        {"invocation", json["root_invocation"]}};
    const Bytes payload =
        sha256(xdr::from_json("HashIdPreimage", {{"soroban_authorization", preimage}}));
    credentials["signature"] =
        signature_of(own != nullptr ? *own : add_stand_in_signer(address, ledger), payload);
  }
  return xdr::from_json("SorobanAuthorizationEntry", json);
}

std::string describe_stand_in(const std::string& address) {
  if (is_contract_address(address)) {
    return "Auth was skipped for " + address +
           ": the cost of its own __check_auth is missing. "
           "A stand-in that accepts everything ran in its place.";
  }
  return "Auth was skipped for " + address +
         ", whose key we do not hold: the cost of checking its own "
         "signers is missing. One stand-in signature was checked in their place.";
}

}  // namespace soroprof
