#include "engine/host/keys.h"

#include "base/crypto.h"
#include "base/error.h"
#include "base/json.h"
#include "base/memo.h"
#include "base/text.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

constexpr std::size_t longest_key = 120;

Bytes memo_key(const StorageKey& key) {
  return static_cast<char>(key.kind) + Bytes(key.contract.empty() ? "-" : "+") + key.id;
}

std::string marked(const std::string& text, ByteView whole) {
  return text + " #" + to_hex(sha256(whole)).substr(0, 6);
}

// Two abbreviated addresses still differ, as each ends in its checksum. Two abbreviated byte
// strings may read alike.
bool is_abbreviated_bytes(const Value& value) {
  if (!value.is(ValueKind::bytes)) return false;
  const std::string hex = to_hex(value.bytes);
  return abbreviated(hex) != hex;
}

const char* prefix_of(const StorageKey& key) {
  if (key.kind == KeyKind::instance_value) return "instance ";
  if (key.kind == KeyKind::persistent) return "persistent ";
  return key.kind == KeyKind::other ? "" : "temporary ";
}

std::string write_data_key(const StorageKey& key, bool with_types) try {
  const auto value = xdr::decode<Value>(key.id);
  const std::string whole = whole_value(value, with_types);
  std::string text = prefix_of(key) + clipped(whole, longest_key);
  if (character_count(whole) <= longest_key && !any_part(value, is_abbreviated_bytes)) return text;
  // A key that is not shown whole gets a mark, so that it reads the same in every run. Baselines
  // hold these labels, so the mark must stay the hash of its JSON.
  return marked(text, to_text(xdr::to_json("ScVal", key.id)));
} catch (const Malformed&) {
  return marked(prefix_of(key) + std::string("…"), key.id);  // It is too deep to show.
}

std::string write_key(const StorageKey& key, bool with_types) {
  if (key.kind == KeyKind::instance) return "instance";
  if (key.kind == KeyKind::code) return "code " + printable(key.id.substr(0, 8));
  if (!key.is_classic()) return write_data_key(key, with_types);
  if (key.kind == KeyKind::other)
    return clipped(printable(to_text(xdr::to_json("LedgerKey", key.id))), longest_key);
  const auto classic = xdr::decode<xdr::LedgerKey>(key.id);
  const std::string account = abbreviated(classic.owner.text());
  return key.kind == KeyKind::account
             ? "account " + account
             : fmt::format("trustline {} {}", account, asset_code(classic.asset));
}

// "Balance(…)" for a variant that holds something, "Admin" for one that does not, and else "…".
std::string data_pattern(ByteView id) try {
  const auto value = xdr::decode<Value>(id);
  if (!value.head().is(ValueKind::symbol)) return "…";
  return escaped_text(value.head().bytes) + (value.items.size() > 1 ? "(…)" : "");
} catch (const Malformed&) {
  return "…";
}

std::string write_pattern(const StorageKey& key) {
  if (key.kind == KeyKind::account) return "account …";
  if (key.kind == KeyKind::trustline)
    return "trustline … " + asset_code(xdr::decode<xdr::LedgerKey>(key.id).asset);
  if (key.kind == KeyKind::instance || key.kind == KeyKind::code) return write_key(key, false);
  return prefix_of(key) + data_pattern(key.id);
}

}  // namespace

StorageKey storage_key_of(ByteView ledger_key) {
  switch (xdr::key_type(ledger_key)) {
    case xdr::EntryType::account: return {KeyKind::account, "", Bytes(ledger_key)};
    case xdr::EntryType::trustline: return {KeyKind::trustline, "", Bytes(ledger_key)};
    case xdr::EntryType::contract_code:
      return StorageKey::code_of(to_hex(xdr::hash_in(ledger_key)));
    case xdr::EntryType::contract_data: break;
    default: return {KeyKind::other, "", Bytes(ledger_key)};
  }
  StorageKey key{KeyKind::persistent, xdr::owner_of(ledger_key), Bytes(xdr::value_in(ledger_key))};
  if (!xdr::is_temporary(ledger_key))
    return xdr::is_instance(ledger_key) ? StorageKey::instance_of(key.contract) : key;
  key.kind = xdr::is_nonce(ledger_key) ? KeyKind::nonce : KeyKind::temporary;
  return key;
}

std::string describe_key(const StorageKey& key) {
  if (!key.text.empty()) return key.text;
  thread_local Memo<std::string> known(small_memo_bytes);
  return known.get(memo_key(key), [&] { return write_key(key, false); });
}

std::map<StorageKey, std::string> label_keys(const std::set<StorageKey>& keys) {
  std::map<StorageKey, std::string> labels;
  for (const StorageKey& key : keys) labels[key] = describe_key(key);
  for (const bool marks : {false, true}) {
    std::map<std::pair<std::string, std::string>, std::size_t> counts;
    for (const auto& [key, label] : labels) ++counts[{key.contract, label}];
    for (auto& [key, label] : labels) {
      if (counts[{key.contract, label}] > 1 && key.text.empty())
        label = marks ? marked(label, key.id) : write_key(key, true);
    }
  }
  return labels;
}

std::string key_label(ByteView ledger_key) {
  const StorageKey key = storage_key_of(ledger_key);
  if (key.kind == KeyKind::code) return "code " + key.id;
  return describe_key(key) + (key.contract.empty() ? "" : " of " + key.contract);
}

StorageKey key_pattern(const StorageKey& key) {
  if (key.empty() || !key.text.empty()) return key;
  thread_local Memo<std::string> known(small_memo_bytes);
  return {key.kind == KeyKind::nonce ? KeyKind::temporary : key.kind, key.contract, "",
          known.get(memo_key(key), [&] { return write_pattern(key); })};
}

std::string text_of(const Guess& guess) {
  if (guess.key.empty()) return guess.assumption;
  return key_label(guess.key) + (guess.assumption.empty() ? "" : " (" + guess.assumption + ")");
}

}  // namespace soroprof
