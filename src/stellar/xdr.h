// Quick questions about keys, entries and values that are kept as XDR. structures.h decodes them
// whole. All throw Malformed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/json_fwd.h"
#include "model/host_error.h"

namespace soroprof::xdr {

// For JSON that users write or read, and for the types that structures.h lacks. These are slow.
// `type` is one of those listed in bridge/xdr/src/json.rs.
Json to_json(const char* type, ByteView bytes);
Bytes from_json(const char* type, const Json& json);

enum class EntryType : std::uint8_t {
  account = 0,
  trustline = 1,
  contract_data = 6,
  contract_code = 7,
  config_setting = 8,
  ttl = 9,
};

EntryType key_type(ByteView key);
bool has_ttl(ByteView key);
bool is_temporary(ByteView key);
bool is_code(ByteView key);
bool is_instance(ByteView key);
// An entry in which one contract keeps a Wasm hash for others to follow, from protocol 28.
bool is_executable_tag(ByteView key);
bool is_nonce(ByteView key);
// Whose data a key is; empty if it is not a contract's data.
std::string owner_of(ByteView key);
// The ScVal by which a contract names this key; empty if it is not a contract's data.
ByteView value_in(ByteView key);

Bytes key_of(ByteView entry);
Bytes code_key(ByteView wasm_hash);
Bytes instance_key(const std::string& contract);
Bytes account_key(const std::string& account);
// The key of the entry that holds the TTL of `key`.
Bytes ttl_key(ByteView key);
// What a code key or a TTL key is made of.
ByteView hash_in(ByteView key);

std::uint32_t last_modified(ByteView entry);
// An entry without the ledger that last changed it, which says nothing of its value.
ByteView value_of(ByteView entry);
std::uint32_t live_until(ByteView ttl_entry);
Bytes wasm_of(ByteView code_entry);
// The hash of the Wasm that an instance or an executable tag names itself; empty if it names none.
Bytes wasm_hash_in(ByteView entry);

// The "G…" or "C…" of an ScVal that holds an address.
std::string address_in(ByteView value);
// Empty unless the ScVal is an error.
std::optional<HostError> error_in(ByteView value);

// An instance or a tag that names other Wasm.
Bytes with_wasm_hash(ByteView entry, ByteView wasm_hash);

// An XDR list of values that are already encoded.
Bytes list_of(const std::vector<Bytes>& items);

}  // namespace soroprof::xdr
