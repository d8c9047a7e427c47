// The results of Stellar RPC's methods as values. All throw Malformed or Json::exception.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "base/bytes.h"
#include "base/json_fwd.h"
#include "engine/host/ledger_entry.h"

namespace soroprof {

struct TransactionReply {
  std::optional<std::uint32_t> ledger;  // Empty when it was not found.
  std::uint64_t close_time = 0;
  Bytes meta;
  // The server's window.
  std::uint32_t oldest_ledger = 0;
  std::uint32_t latest_ledger = 0;
  std::uint64_t oldest_close_time = 0;
  std::uint64_t latest_close_time = 0;
};

// A key's entry as a server has it today. An archived one has a TTL of 0, and a temporary one that
// has expired is absent.
struct FetchedEntry : LedgerEntry {
  std::uint32_t as_of = 0;  // The server's latest ledger when it answered.
};

struct EntriesReply {
  std::uint32_t latest_ledger = 0;
  std::map<Bytes, FetchedEntry> entries;  // By key.
};

struct LedgersReply {
  std::uint32_t oldest_ledger = 0;  // Of its own window, even if it has an archive.
  std::uint32_t latest_ledger = 0;
  std::map<std::uint32_t, Bytes> ledgers;  // Each a LedgerCloseMeta, by its sequence number.
};

TransactionReply read_transaction_reply(const Json& result);
EntriesReply read_entries_reply(const Json& result);
LedgersReply read_ledgers_reply(const Json& result);
// The ledgers that its events are in, in order.
std::vector<std::uint32_t> read_events_reply(const Json& result);

}  // namespace soroprof
