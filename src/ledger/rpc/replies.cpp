#include "ledger/rpc/replies.h"

#include "base/json.h"
#include "base/lists.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

TransactionReply read_transaction_reply(const Json& result) {
  TransactionReply reply{.oldest_ledger = to_unsigned32(field(result, "oldestLedger")),
                         .latest_ledger = to_unsigned32(field(result, "latestLedger")),
                         .oldest_close_time = to_unsigned(field(result, "oldestLedgerCloseTime")),
                         .latest_close_time = to_unsigned(field(result, "latestLedgerCloseTime"))};
  if (string_of(field(result, "status")) == "NOT_FOUND") return reply;
  reply.ledger = to_unsigned32(field(result, "ledger"));
  reply.close_time = to_unsigned(field(result, "createdAt"));
  if (result.contains("resultMetaXdr")) reply.meta = base64_bytes(result["resultMetaXdr"]);
  return reply;
}

EntriesReply read_entries_reply(const Json& result) {
  EntriesReply reply{to_unsigned32(field(result, "latestLedger"))};
  for (const Json& item : optional_field(result, "entries")) {
    const LedgerEntry entry = entry_in_reply(item);
    reply.entries[entry.key] = {entry, reply.latest_ledger};
  }
  return reply;
}

LedgersReply read_ledgers_reply(const Json& result) {
  LedgersReply reply{to_unsigned32(field(result, "oldestLedger")),
                     to_unsigned32(field(result, "latestLedger"))};
  for (const Json& item : field(result, "ledgers")) {
    reply.ledgers[to_unsigned32(field(item, "sequence"))] =
        base64_bytes(field(item, "metadataXdr"));
  }
  return reply;
}

std::vector<std::uint32_t> read_events_reply(const Json& result) {
  std::vector<std::uint32_t> ledgers;
  for (const Json& event : optional_field(result, "events"))
    add_once(ledgers, to_unsigned32(field(event, "ledger")));
  return ledgers;
}

}  // namespace soroprof
