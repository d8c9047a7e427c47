#include "host/xdr.h"

#include <bridge/xdr.h>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/memo.h"
#include "host/bridge.h"

namespace soroprof::xdr {
namespace {

std::uint32_t word_at(ByteView bytes, std::size_t position) {
  return ByteReader(bytes, position).big_endian32();
}

Bytes key_with_hash(EntryType type, ByteView hash) {
  return big_endian32(static_cast<std::uint32_t>(type)).append(hash);
}

}  // namespace

Json to_json(const char* type, ByteView bytes) {
  const rust::String text = bridged([&] { return bridge::xdr_to_json(type, slice(bytes)); });
  return parse_json({text.data(), text.size()});
}

Bytes from_json(const char* type, const Json& json) {
  return owned(bridged([&] { return bridge::json_to_xdr(type, to_text(json)); }));
}

EntryType key_type(ByteView key) { return static_cast<EntryType>(word_at(key, 0)); }

bool has_ttl(ByteView key) { return key_type(key) == EntryType::contract_data || is_code(key); }

// A data key ends with its durability, in which 0 is temporary.
bool is_temporary(ByteView key) {
  return key_type(key) == EntryType::contract_data && word_at(key, key.size() - 4) == 0;
}

bool is_code(ByteView key) { return key_type(key) == EntryType::contract_code; }

bool is_instance(ByteView key) {
  constexpr std::uint32_t instance_value = 20;
  return value_in(key) == big_endian32(instance_value);
}

ByteView value_in(ByteView key) {
  constexpr std::size_t after_contract = 8 + hash_size;
  constexpr std::size_t durability = 4;
  if (key_type(key) != EntryType::contract_data || key.size() < after_contract + durability)
    return {};
  return key.substr(after_contract, key.size() - after_contract - durability);
}

Bytes key_of(ByteView entry) {
  return owned(bridged([&] { return bridge::entry_key(slice(entry)); }));
}

Bytes code_key(ByteView wasm_hash) { return key_with_hash(EntryType::contract_code, wasm_hash); }

Bytes instance_key(const std::string& contract) {
  return from_json("LedgerKey", {{"contract_data",
                                  {{"contract", contract},
                                   {"key", "ledger_key_contract_instance"},
                                   {"durability", "persistent"}}}});
}

Bytes account_key(const std::string& account) {
  return from_json("LedgerKey", {{"account", {{"account_id", account}}}});
}

Bytes ttl_key(ByteView key) { return key_with_hash(EntryType::ttl, sha256(key)); }

ByteView hash_in(ByteView key) { return ByteReader(key, 4).take(hash_size); }

std::uint32_t last_modified(ByteView entry) { return word_at(entry, 0); }

ByteView value_of(ByteView entry) { return ByteReader(entry, 4).rest(); }

std::uint32_t live_until(ByteView ttl_entry) { return word_at(ttl_entry, 8 + hash_size); }

Bytes wasm_of(ByteView code_entry) {
  return owned(bridged([&] { return bridge::entry_code(slice(code_entry)); }));
}

Bytes wasm_hash_of(ByteView instance_entry) {
  // Before the executable come the ledger, the type, an extension, the contract, the key, the
  // durability and the value's type.
  constexpr std::size_t value_at = 4 + 4 + 4 + (4 + hash_size) + 4 + 4;
  constexpr std::uint32_t contract_instance = 19;
  constexpr std::uint32_t wasm_executable = 0;
  ByteReader reader(instance_entry, value_at);
  if (reader.big_endian32() != contract_instance || reader.big_endian32() != wasm_executable)
    return {};
  return Bytes(reader.take(hash_size));
}

std::string address_in(ByteView value) {
  thread_local Memo<std::string> known(small_memo_bytes);
  return known.get(value, [&] { return string_of(field(to_json("ScVal", value), "address")); });
}

Bytes list_of(const std::vector<Bytes>& items) {
  Bytes list = big_endian32(static_cast<std::uint32_t>(items.size()));
  for (const Bytes& item : items) list += item;
  return list;
}

}  // namespace soroprof::xdr
