#include "stellar/xdr.h"

#include <bridge/xdr.h>

#include <array>

#include "base/bridge.h"
#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/json_place.h"
#include "base/memo.h"
#include "base/text.h"

namespace soroprof::xdr {
namespace {

// The numbers of ScVal's cases.
constexpr std::uint32_t error_value = 2;
constexpr std::uint32_t bytes_value = 13;
constexpr std::uint32_t address_value = 18;
constexpr std::uint32_t instance_value = 19;
constexpr std::uint32_t instance_key_value = 20;
constexpr std::uint32_t nonce_value = 21;
constexpr std::uint32_t executable_tag_value = 22;

// In a data entry the ledger, the type, an extension and the contract come before the key.
constexpr std::size_t key_in_entry = 4 + 4 + 4 + (4 + hash_size);

// With its length and its padding.
ByteView take_string(ByteReader& reader) {
  const std::size_t size = ByteReader(reader).big_endian32();
  return reader.take(4 + size + (-size % 4));
}

// Leaves the reader, which is at an entry's key, after the kind of an instance's executable.
bool has_executable(ByteReader& reader, std::uint32_t kind) {
  if (reader.big_endian32() != instance_key_value) return false;
  reader.big_endian32();  // The durability.
  return reader.big_endian32() == instance_value && reader.big_endian32() == kind;
}

std::uint32_t word_at(ByteView bytes, std::size_t position) {
  return ByteReader(bytes, position).big_endian32();
}

// The ScAddress in a data key. A nonce's can be an account's, which has the type of its key too.
ByteView address_of_key(ByteView key) {
  constexpr std::array<std::size_t, 5> extra_bytes = {4, 0, 8, 4, 0};  // By the type of address.
  return ByteReader(key, 4).take(4 + extra_bytes.at(word_at(key, 4) % extra_bytes.size()) +
                                 hash_size);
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
  try {
    return owned(bridged([&] { return bridge::json_to_xdr(type, to_text(json)); }));
  } catch (const Malformed& failure) {
    // That place is in our own text, and not in the user's.
    constexpr std::string_view place = " at line 1 column ";
    const std::string reason = failure.what();
    const std::size_t at = reason.rfind(place);
    if (at == std::string::npos) throw;
    throw BadValue(reason.substr(0, at), json,
                   parse_unsigned(reason.substr(at + place.size())).value_or(0));
  }
}

EntryType key_type(ByteView key) { return static_cast<EntryType>(word_at(key, 0)); }

bool has_ttl(ByteView key) { return key_type(key) == EntryType::contract_data || is_code(key); }

// A data key ends with its durability, in which 0 is temporary.
bool is_temporary(ByteView key) {
  return key_type(key) == EntryType::contract_data && word_at(key, key.size() - 4) == 0;
}

bool is_code(ByteView key) { return key_type(key) == EntryType::contract_code; }

bool is_instance(ByteView key) { return value_in(key) == big_endian32(instance_key_value); }

bool is_executable_tag(ByteView key) {
  return value_in(key).starts_with(big_endian32(executable_tag_value));
}

bool is_nonce(ByteView key) {
  return is_temporary(key) && value_in(key).starts_with(big_endian32(nonce_value));
}

std::string owner_of(ByteView key) {
  if (key_type(key) != EntryType::contract_data) return "";
  return address_in(big_endian32(address_value).append(address_of_key(key)));
}

ByteView value_in(ByteView key) {
  constexpr std::size_t durability = 4;
  if (key_type(key) != EntryType::contract_data) return {};
  const ByteView rest = key.substr(4 + address_of_key(key).size());
  return rest.substr(0, rest.size() - durability);
}

Bytes key_of(ByteView entry) {
  return owned(bridged([&] { return bridge::entry_key(slice(entry)); }));
}

Bytes code_key(ByteView wasm_hash) { return key_with_hash(EntryType::contract_code, wasm_hash); }

Bytes instance_key(const std::string& contract) {
  thread_local Memo<Bytes> known(small_memo_bytes);
  return known.get(contract, [&] {
    return from_json("LedgerKey", {{"contract_data",
                                    {{"contract", contract},
                                     {"key", "ledger_key_contract_instance"},
                                     {"durability", "persistent"}}}});
  });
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

Bytes wasm_hash_in(ByteView entry) {
  constexpr std::uint32_t wasm_executable = 0;
  if (entry.empty()) return {};
  ByteReader reader(entry, key_in_entry);
  if (word_at(entry, key_in_entry) != executable_tag_value)
    return has_executable(reader, wasm_executable) ? Bytes(reader.take(hash_size)) : "";
  reader.big_endian32();
  take_string(reader);
  reader.big_endian32();  // The durability.
  const bool holds_hash =
      reader.big_endian32() == bytes_value && reader.big_endian32() == hash_size;
  return holds_hash ? Bytes(reader.take(hash_size)) : "";
}

Bytes tag_key_in(ByteView instance_entry) {
  constexpr std::uint32_t external_reference = 2;
  constexpr std::uint32_t persistent = 1;
  if (instance_entry.empty()) return {};
  ByteReader reader(instance_entry, key_in_entry);
  if (!has_executable(reader, external_reference)) return {};
  const Bytes owner = key_with_hash(EntryType::contract_data, reader.take(4 + hash_size));
  return (owner + big_endian32(executable_tag_value)).append(take_string(reader)) +
         big_endian32(persistent);
}

std::string address_in(ByteView value) {
  thread_local Memo<std::string> known(small_memo_bytes);
  return known.get(value, [&] { return string_of(field(to_json("ScVal", value), "address")); });
}

std::optional<HostError> error_in(ByteView value) {
  if (!value.starts_with(big_endian32(error_value))) return std::nullopt;
  return HostError{static_cast<ErrorType>(word_at(value, 4)),
                   static_cast<ErrorCode>(word_at(value, 8))};
}

Bytes with_wasm_hash(ByteView entry, ByteView wasm_hash) {
  // The executable comes before the storage, which may hold the same hash, or be too deep for JSON.
  if (const Bytes old = wasm_hash_in(entry); !old.empty())
    return Bytes(entry).replace(entry.find(old, key_in_entry), old.size(), wasm_hash);
  Json json = to_json("LedgerEntry", entry);
  json["data"]["contract_data"]["val"]["contract_instance"]["executable"] = {
      {"wasm", to_hex(wasm_hash)}};
  return from_json("LedgerEntry", json);
}

Bytes list_of(const std::vector<Bytes>& items) {
  Bytes list = big_endian32(static_cast<std::uint32_t>(items.size()));
  for (const Bytes& item : items) list += item;
  return list;
}

}  // namespace soroprof::xdr
