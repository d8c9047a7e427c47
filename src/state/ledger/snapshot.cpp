#include "state/ledger/snapshot.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "engine/host/xdr.h"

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
LedgerEntry read_entry(const Json& item) {
  Json entry = item.is_array() ? item.at(1).at(0) : field(item, "entry");
  const Json& live_until = item.is_array() ? item.at(1).at(1) : optional_field(item, "live_until");
  modernize(entry);
  const Bytes bytes = xdr::from_json("LedgerEntry", entry);
  LedgerEntry stored = LedgerEntry::at_rest(xdr::key_of(bytes), bytes);
  // stellar-cli does not look TTLs up, and writes the largest number for them all.
  const std::uint32_t until = live_until.is_null() ? UINT32_MAX : to_unsigned32(live_until);
  stored.ttl_assumed = xdr::has_ttl(stored.key) && until == UINT32_MAX;
  if (xdr::has_ttl(stored.key) && !stored.ttl_assumed) stored.live_until = until;
  return stored;
}

Snapshot snapshot_of(std::string_view text) {
  Snapshot snapshot;
  std::size_t number = 0;
  const Json file = parse_json(text, "ledger_entries", [&](const Json& item) {
    ++number;
    LedgerEntry stored = decoding([&] { return read_entry(item); },
                                  [&](const std::string& reason) {
                                    return Malformed(fmt::format("entry {}: {}", number, reason));
                                  });
    const Bytes key = stored.key;
    snapshot.entries[key] = std::move(stored);
  });
  // A test's snapshot keeps the ledger beside its auth and events.
  const Json& ledger = file.contains("ledger") ? file.at("ledger") : file;
  if (!field(ledger, "ledger_entries").is_array())
    throw Malformed("\"ledger_entries\" is not a list");
  snapshot.ledger = {.protocol = to_unsigned32(field(ledger, "protocol_version")),
                     .sequence = to_unsigned32(field(ledger, "sequence_number")),
                     .close_time = to_unsigned(field(ledger, "timestamp")),
                     .base_reserve = to_unsigned32(field(ledger, "base_reserve")),
                     .network_id = hex_bytes(field(ledger, "network_id"))};
  if (ledger.contains("state_size")) snapshot.ledger.state_size = to_unsigned(ledger["state_size"]);
  if (snapshot.ledger.network_id.size() != hash_size) throw Malformed("its network_id is no hash");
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
