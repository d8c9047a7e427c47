// The `result` of each RPC method that returns data, and a lake's .config.json.
#include "ledger/rpc/replies.h"

#include "base/json.h"
#include "ledger/lake/lake.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  const Json result = parse_json(input);
  decoding(
      [&] {
        if (result.contains("entries")) read_entries_reply(result);
        if (result.contains("events")) read_events_reply(result);
        if (result.contains("ledgersPerBatch"))
          static_cast<void>(read_lake_layout(input).key_of(UINT32_MAX));
        if (result.contains("ledgers")) read_ledgers_reply(result);
        read_transaction_reply(result);
      },
      [](const std::string& reason) { return Malformed(reason); });
}
