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

void add_reply(Snapshot& snapshot, const Json& reply) {
  snapshot.ledger.sequence = to_unsigned32(field(reply, "latestLedger")) + 1;
  for (const Json& item : field(reply, "entries")) {
    LedgerEntry stored = entry_in_reply(item);
    stored.ttl_assumed = xdr::has_ttl(stored.key) && !item.contains("liveUntilLedgerSeq");
    snapshot.entries[stored.key] = stored;
  }
}

Snapshot snapshot_of(std::string_view text, bool needs_ledger) {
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
  with_places(text, {}, file, [&] {
    const Json& reply = file.contains("result") ? file["result"] : file;
    if (reply.contains("latestLedger")) return add_reply(snapshot, reply);
    if (needs_ledger || index == 0) snapshot.ledger = ledger_of(file);
  });
  return snapshot;
}

Snapshot read_state(const Path& path, bool needs_ledger) {
  return read_text_file(
      path, "a ledger snapshot",
      "Give the JSON that `stellar snapshot create` or a soroban-sdk test writes, or a server's "
      "reply to getLedgerEntries.",
      [&](std::string_view text) { return snapshot_of(text, needs_ledger); });
}

}  // namespace

Snapshot read_snapshot(const Path& path) { return read_state(path, true); }

std::map<Bytes, LedgerEntry> read_entries(const Path& path) {
  return read_state(path, false).entries;
}

// The extension names a sponsor, which changes the entry's size and so its cost.
LedgerEntry entry_in_reply(const Json& item) {
  const std::uint32_t modified = to_unsigned32(field(item, "lastModifiedLedgerSeq"));
  Bytes entry;
  if (item.contains("dataJson")) {
    entry = xdr::from_json("LedgerEntry", {{"last_modified_ledger_seq", modified},
                                           {"data", item["dataJson"]},
                                           {"ext", item.value("extJson", Json("v0"))}});
  } else {
    const Bytes extension = item.contains("extXdr") ? base64_bytes(item["extXdr"]) : Bytes();
    entry = big_endian32(modified) + base64_bytes(field(item, "xdr")) +
            (extension.empty() ? big_endian32(0) : extension);
  }
  const Json& live_until = optional_field(item, "liveUntilLedgerSeq");
  Bytes key = xdr::key_of(entry);
  return LedgerEntry::at_rest(std::move(key), std::move(entry),
                              live_until.is_null() ? 0 : to_unsigned32(live_until));
}

}  // namespace soroprof
