#include "ledger/sandbox/local_ledger.h"

#include <mutex>

#include "base/json.h"
#include "base/text.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::int64_t starting_balance = 10'000 * std::int64_t{10'000'000};

Json symbol(const char* name) { return {{"symbol", name}}; }

// As an asset contract stores the balance of another contract.
Json balance_data(const std::string& contract, const std::string& holder, std::int64_t amount) {
  const auto pair = [](const char* name, const Json& value) {
    return Json{{"key", symbol(name)}, {"val", value}};
  };
  const Json value =
      Json::array({pair("amount", {{"i128", std::to_string(amount)}}),
                   pair("authorized", {{"bool", true}}), pair("clawback", {{"bool", false}})});
  return {{"contract_data",
           {{"ext", "v0"},
            {"contract", contract},
            {"key", {{"vec", Json::array({symbol("Balance"), Json{{"address", holder}}})}}},
            {"durability", "persistent"},
            {"val", {{"map", value}}}}}};
}

}  // namespace

SigningKey key_for(const std::string& name) {
  return SigningKey(sha256("soroprof account " + name));
}

std::string address_of(const SigningKey& key) {
  return string_of(xdr::to_json("AccountId", big_endian32(0) + key.public_key()));
}

struct LocalLedger::Fallback {
  FindEntry find;
  std::mutex mutex;
};

LocalLedger::LocalLedger(LedgerInfo header, FindEntry fallback) : info(std::move(header)) {
  if (!fallback) return;
  fallback_ = std::make_shared<Fallback>();
  fallback_->find = std::move(fallback);
}

LedgerEntry LocalLedger::find(const Bytes& key) {
  if (const LedgerEntry* known = entries_.find(key)) return *known;
  LedgerEntry found{key};
  if (fallback_) {
    const std::scoped_lock lock(fallback_->mutex);
    found = ttl_assumption.applied(fallback_->find(key), info.sequence);
  }
  entries_.set(key, found);
  if (found.exists() || xdr::key_type(key) != xdr::EntryType::trustline) return found;
  const Json trustline = xdr::to_json("LedgerKey", key).front();
  const std::string holder = string_of(field(trustline, "account_id"));
  if (signing_key(holder) != nullptr) put_trustline(holder, field(trustline, "asset"), 0);
  return *entries_.find(key);
}

Executable LocalLedger::executable_at(const std::string& contract) {
  return executable_of(xdr::instance_key(contract),
                       [this](const Bytes& key) { return find(key).entry; });
}

void LocalLedger::put(const Json& data) {
  put_entry(
      xdr::from_json("LedgerEntry",
                     {{"last_modified_ledger_seq", info.sequence}, {"data", data}, {"ext", "v0"}}),
      data.contains("contract_data") ? info.sequence + lifetime - 1 : 0);
}

void LocalLedger::put_entry(const Bytes& entry, std::uint32_t live_until) {
  put(LedgerEntry::at_rest(xdr::key_of(entry), entry, live_until));
}

void LocalLedger::put(LedgerEntry entry) {
  Bytes key = entry.key;
  entries_.set(std::move(key), std::move(entry));
}

Json instance_data(const std::string& contract, ByteView wasm_hash) {
  const Json instance{{"executable", {{"wasm", to_hex(wasm_hash)}}}, {"storage", nullptr}};
  return {{"contract_data",
           {{"ext", "v0"},
            {"contract", contract},
            {"key", "ledger_key_contract_instance"},
            {"durability", "persistent"},
            {"val", {{"contract_instance", instance}}}}}};
}

void LocalLedger::commit(const Outcome& outcome) {
  for (const EntryChange& change : outcome.changes) {
    const LedgerEntry* known = entries_.find(change.key);
    const LedgerEntry old = known != nullptr ? *known : LedgerEntry{change.key};
    LedgerEntry stored = change.writable ? LedgerEntry::at_rest(change.key, change.entry) : old;
    if (stored.exists() && change.new_live_until != 0) {
      stored.live_until = change.new_live_until;
      stored.ttl_assumed = old.ttl_assumed && change.new_live_until == change.old_live_until;
    }
    if (known == nullptr || stored != old) put(std::move(stored));
  }
}

std::string LocalLedger::account(const std::string& name) {
  const SigningKey key = key_for(name);
  std::string address = address_of(key);
  if (signing_key(address) != nullptr) return address;
  keys_.set(address, key);
  ensure_account(address);
  return address;
}

void LocalLedger::ensure_account(const std::string& address) {
  if (find(xdr::account_key(address)).exists()) return;
  put(Json{{"account",
            {{"account_id", address},
             {"balance", starting_balance},
             {"seq_num", 0},
             {"num_sub_entries", 0},
             {"inflation_dest", nullptr},
             {"flags", 0},
             {"home_domain", ""},
             {"thresholds", "01000000"},
             {"signers", Json::array()},
             {"ext", "v0"}}}});
}

const SigningKey* LocalLedger::signing_key(const std::string& address) const {
  return keys_.find(address);
}

void LocalLedger::set_balance(const Json& asset, const std::string& contract,
                              const std::string& holder, std::int64_t amount) {
  if (is_contract_address(holder)) return put(balance_data(contract, holder, amount));
  ensure_account(holder);
  if (asset != "native") return put_trustline(holder, asset, amount);
  Json data = xdr::to_json("LedgerEntry", find(xdr::account_key(holder)).entry)["data"];
  data["account"]["balance"] = amount;
  put(data);
}

std::optional<std::int64_t> LocalLedger::contract_balance(const std::string& contract,
                                                          const std::string& holder) {
  Json key = balance_data(contract, holder, 0);
  for (const char* part : {"ext", "val"}) key.front().erase(part);
  const LedgerEntry stored = find(xdr::from_json("LedgerKey", key));
  if (!stored.exists()) return std::nullopt;
  const Json entry = xdr::to_json("LedgerEntry", stored.entry);
  const Json& amount = field(field(field(field(entry, "data").front(), "val"), "map").at(0), "val");
  // An account can hold no more than this.
  return static_cast<std::int64_t>(std::min<std::uint64_t>(
      parse_unsigned(string_of(field(amount, "i128"))).value_or(INT64_MAX), INT64_MAX));
}

void LocalLedger::put_trustline(const std::string& account, const Json& asset,
                                std::int64_t balance) {
  constexpr int authorized = 1;
  put(Json{{"trustline",
            {{"account_id", account},
             {"asset", asset},
             {"balance", balance},
             {"limit", INT64_MAX},
             {"flags", authorized},
             {"ext", "v0"}}}});
}

}  // namespace soroprof
