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

// An address ends in its checksum, so its ends tell it apart. Those of bytes may all be zeros.
bool has_long_bytes(const Json& value) {
  if (const Json& bytes = optional_field(value, "bytes"); bytes.is_string())
    return abbreviated(string_of(bytes)) != string_of(bytes);
  return value.is_structured() && std::ranges::any_of(value, has_long_bytes);
}

std::string asset_code(const StorageKey& trustline) {
  const Json asset = field(xdr::to_json("LedgerKey", trustline.id).front(), "asset");
  if (!asset.is_object() || !asset.front().contains("asset_code")) return "pool share";
  return printable(string_of(field(asset.front(), "asset_code")));
}

const char* prefix_of(const StorageKey& key) {
  if (key.kind == KeyKind::instance_value) return "instance ";
  if (key.kind == KeyKind::persistent) return "persistent ";
  return key.kind == KeyKind::other ? "" : "temporary ";
}

// A contract can use a key that is too deep for JSON, and then that is null.
Json data_key_json(const StorageKey& key) {
  try {
    return xdr::to_json("ScVal", key.id);
  } catch (const Malformed&) {
    return {};
  }
}

std::string write_key(const StorageKey& key, bool with_types) {
  if (key.kind == KeyKind::instance) return "instance";
  if (key.kind == KeyKind::code) return "code " + printable(key.id.substr(0, 8));
  if (key.is_classic()) {
    const Json json = xdr::to_json("LedgerKey", key.id);
    if (key.kind == KeyKind::other) return clipped(printable(to_text(json)), longest_key);
    const std::string account = abbreviated(string_of(field(json.front(), "account_id")));
    return key.kind == KeyKind::account ? "account " + account
                                        : fmt::format("trustline {} {}", account, asset_code(key));
  }
  const Json json = data_key_json(key);
  if (json.is_null()) return marked(prefix_of(key) + std::string("…"), key.id);
  const std::string whole = printable(whole_value(json, with_types));
  const std::string text = prefix_of(key) + clipped(whole, longest_key);
  // One that lost anything gets a mark, so that it reads the same in every run.
  return character_count(whole) > longest_key || has_long_bytes(json) ? marked(text, to_text(json))
                                                                      : text;
}

// The SDK stores an enum as a vector that starts with the variant's name.
std::string write_pattern(const StorageKey& key) {
  if (key.kind == KeyKind::account) return "account …";
  if (key.kind == KeyKind::trustline) return "trustline … " + asset_code(key);
  if (key.kind == KeyKind::instance || key.kind == KeyKind::code) return write_key(key, false);
  const Json json = data_key_json(key);
  const Json& items = optional_field(json, "vec");
  const Json& name = optional_field(items.empty() ? json : items.front(), "symbol");
  if (!name.is_string()) return prefix_of(key) + std::string("…");
  return prefix_of(key) + printable(string_of(name)) + (items.size() > 1 ? "(…)" : "");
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
