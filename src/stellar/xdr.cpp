#include "stellar/xdr.h"

#include <bridge/xdr.h>

#include "base/bridge.h"
#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/json_place.h"
#include "base/memo.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof::xdr {
namespace {

bool starts_as(ByteView value, ValueKind kind) {
  return value.starts_with(big_endian32(static_cast<std::uint32_t>(kind)));
}

std::uint32_t word_at(ByteView bytes, std::size_t position) {
  return ByteReader(bytes, position).big_endian32();
}

// The ScAddress in a data key. It need not be a contract's: a nonce may be an account's.
ByteView address_of_key(ByteView key) {
  return ByteReader(key, 4).take(4 + id_size(static_cast<AddressKind>(word_at(key, 4))));
}

// A stream of calls names the same few addresses again and again.
std::string strkey_of(ByteView address) {
  thread_local Memo<std::string> known(small_memo_bytes);
  return known.get(address, [&] { return decode<Address>(address).text(); });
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
    // The place that serde names is in the text that we made, so it would mislead the user.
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

bool is_instance(ByteView key) { return starts_as(value_in(key), ValueKind::instance_key); }

bool is_executable_tag(ByteView key) { return starts_as(value_in(key), ValueKind::executable_tag); }

bool is_nonce(ByteView key) {
  return is_temporary(key) && starts_as(value_in(key), ValueKind::nonce);
}

std::string owner_of(ByteView key) {
  if (key_type(key) != EntryType::contract_data) return "";
  return strkey_of(address_of_key(key));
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
    return encode(LedgerKey{.owner = Address::of(contract), .key = {ValueKind::instance_key}});
  });
}

Bytes account_key(const std::string& account) {
  return encode(LedgerKey{EntryType::account, Address::of(account)});
}

Bytes ttl_key(ByteView key) { return key_with_hash(EntryType::ttl, sha256(key)); }

ByteView hash_in(ByteView key) { return ByteReader(key, 4).take(hash_size); }

std::uint32_t last_modified(ByteView entry) { return word_at(entry, 0); }

ByteView value_of(ByteView entry) { return ByteReader(entry, 4).rest(); }

std::uint32_t live_until(ByteView ttl_entry) { return word_at(ttl_entry, 8 + hash_size); }

Bytes wasm_of(ByteView code_entry) {
  return owned(bridged([&] { return bridge::entry_code(slice(code_entry)); }));
}

Bytes wasm_hash_in(ByteView entry) { return executable_in(entry).wasm_hash; }

std::string address_in(ByteView value) {
  if (!starts_as(value, ValueKind::address)) throw Malformed("a value is not an address");
  return strkey_of(value.substr(4));
}

std::optional<HostError> error_in(ByteView value) {
  return starts_as(value, ValueKind::error) ? decode<Value>(value).error() : std::nullopt;
}

Bytes with_wasm_hash(ByteView entry, ByteView wasm_hash) {
  auto data = decode<DataEntry>(entry);
  data.value.bytes = data.value.is(ValueKind::instance)
                         ? encode(ContractExecutable{ExecutableType::wasm, Bytes(wasm_hash)})
                         : wasm_hash;
  return encode(data);
}

Bytes list_of(const std::vector<Bytes>& items) {
  Bytes list = big_endian32(static_cast<std::uint32_t>(items.size()));
  for (const Bytes& item : items) list += item;
  return list;
}

}  // namespace soroprof::xdr
