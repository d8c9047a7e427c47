#include "ledger/view/snapshot.h"

#include "base/crypto.h"
#include "base/json_place.h"
#include "base/lists.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

Bytes word_of(const Json& number) {
  const bool negative = to_text(number).find('-') != std::string::npos;
  return big_endian64(negative ? static_cast<std::uint64_t>(to_signed(number))
                               : to_unsigned(number));
}

// Before SDK 23 a wide integer was written as its 64-bit parts. Through XDR they become decimal.
void modernize(Json& json) {
  constexpr std::pair<const char*, std::uint32_t> wide_types[] = {
      {"u128", 9}, {"i128", 10}, {"u256", 11}, {"i256", 12}};
  if (!json.is_structured()) return;
  for (const auto& [name, type] : wide_types) {
    const Json& parts = optional_field(json, name);
    if (!parts.is_object()) continue;
    Bytes value = big_endian32(type);
    for (const char* part : {"hi", "lo", "hi_hi", "hi_lo", "lo_hi", "lo_lo"}) {
      if (parts.contains(part)) value += word_of(parts.at(part));
    }
    json = xdr::to_json("ScVal", value);
    return;
  }
  for (Json& child : json) modernize(child);
}

// Either {entry, live_until}, or the older [key, [entry, live_until]].
LedgerEntry read_entry(const Json& item, std::string_view text, JsonPath path) {
  Json entry = item.is_array() ? item.at(1).at(0) : field(item, "entry");
  const Json& live_until = item.is_array() ? item.at(1).at(1) : optional_field(item, "live_until");
  append(path, item.is_array() ? JsonPath{"1", "0"} : JsonPath{"entry"});
  Bytes bytes;
  with_places(text, path, entry, [&] {
    modernize(entry);
    bytes = xdr::from_json("LedgerEntry", entry);
  });
  LedgerEntry stored = LedgerEntry::at_rest(xdr::key_of(bytes), bytes);
  // stellar-cli does not look TTLs up, and writes the largest number for them all.
  const std::uint32_t until = live_until.is_null() ? UINT32_MAX : to_unsigned32(live_until);
  stored.ttl_assumed = xdr::has_ttl(stored.key) && until == UINT32_MAX;
  if (xdr::has_ttl(stored.key) && !stored.ttl_assumed) stored.live_until = until;
  return stored;
}

LedgerInfo ledger_of(const Json& file) {
  // A test's snapshot keeps the ledger beside its auth and events.
  const Json& ledger = file.contains("ledger") ? file.at("ledger") : file;
  if (const Json& entries = field(ledger, "ledger_entries"); !entries.is_array())
    throw BadValue("it is not a list", entries);
  LedgerInfo info{.protocol = to_unsigned32(field(ledger, "protocol_version")),
                  .sequence = to_unsigned32(field(ledger, "sequence_number")),
                  .close_time = to_unsigned(field(ledger, "timestamp")),
                  .base_reserve = to_unsigned32(field(ledger, "base_reserve")),
                  .network_id = hex_bytes(field(ledger, "network_id"))};
  if (ledger.contains("state_size")) info.state_size = to_unsigned(ledger["state_size"]);
  if (info.network_id.size() != hash_size) throw BadValue("it is no hash", ledger["network_id"]);
  return info;
}

Snapshot snapshot_of(std::string_view text) {
  Snapshot snapshot;
  std::size_t index = 0;
  const Json file = parse_json(text, "ledger_entries", [&](const Json& item) {
    const JsonPath path{"ledger_entries", std::to_string(index++)};
    with_places(text, path, item, [&] {
      LedgerEntry stored = read_entry(item, text, path);
      const Bytes key = stored.key;
      snapshot.entries[key] = std::move(stored);
    });
  });
  with_places(text, {}, file, [&] { snapshot.ledger = ledger_of(file); });
  return snapshot;
}

}  // namespace

Snapshot read_snapshot(const Path& path) {
  return read_text_file(
      path, "a ledger snapshot",
      "--state takes the JSON that `stellar snapshot create` or a soroban-sdk test writes.",
      snapshot_of);
}

}  // namespace soroprof
