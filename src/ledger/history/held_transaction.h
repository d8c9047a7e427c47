// Whatever a person holds of one transaction: its envelope, a request or a reply of a server, a
// link or a log. docs/debug-a-transaction.md lists these.
#pragma once

#include <optional>
#include <string>

#include "base/json_fwd.h"
#include "ledger/history/ledger.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

// Any part may be empty.
struct HeldTransaction {
  std::string name;  // What messages call the input: its path, or "standard input".
  TransactionParts parts;
  Bytes hash;
  std::string network;             // The name or the passphrase that the input gives.
  LedgerHeader header;             // Of the ledger that applied it.
  std::optional<HostError> error;  // The one that a simulation ended with.
  Snapshot later;                  // The entries that came with it, which are from after the call.
  bool is_cut = false;             // Its log breaks off.

  // Whether it has all that the chain recorded, which a replay can be checked against.
  [[nodiscard]] bool is_whole() const {
    return !parts.envelope.empty() && !parts.meta.empty() && header.sequence != 0;
  }
  [[nodiscard]] bool is_only_hash() const {
    return parts.envelope.empty() && parts.result.empty() && parts.diagnostics.empty() && !error &&
           !hash.empty();
  }
  // Whether the transaction has its hash on that network, or else the input names that network.
  [[nodiscard]] bool is_of_network(const std::string& passphrase) const;
  // The passphrase of the public network that it is of, if that can be told.
  [[nodiscard]] std::optional<std::string> known_passphrase() const;
};

// A hash: in either case, with or without `0x`, or in an explorer's URL.
std::optional<Bytes> as_transaction_hash(std::string_view text);

// `given` is the input itself, or a file that holds it; "-" is standard input. JSON of no shape
// that is known here, such as a trace, is left in `other`. Throws an Error that says what is wrong.
std::optional<HeldTransaction> read_held(const std::string& given, Json& other);

// Throws an Error that says what the envelope is, if it is no single host call.
void require_one_host_call(ByteView envelope);

}  // namespace soroprof
