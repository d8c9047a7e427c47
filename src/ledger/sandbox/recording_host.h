// Finds what a call touches and whose authority it needs, on the recording host.
// That host's charges differ from the network's, so nothing is ever measured there.
#pragma once

#include <vector>

#include "engine/host/invocation.h"
#include "engine/host/ledger_entry.h"
#include "stellar/structures.h"

namespace soroprof {

enum class AuthMode : std::uint8_t {
  record,   // Every authorisation is granted, and those asked for are returned unsigned.
  enforce,  // The invocation's own auth entries are checked.
};

struct Discovery {
  bool succeeded = false;
  std::vector<Bytes> read_only;
  std::vector<Bytes> read_write;
  std::vector<Bytes> auth;  // The host forgets these when the call fails.
  // A host that runs out of budget also forgets which keys were written, so all are listed as such.
  bool ran_out = false;
};

// Ignores the invocation's footprint and declared resources.
Discovery discover(const Invocation& invocation, AuthMode mode, const FindEntry& entries);

// These two give what the recording host would, for keys and auth that were found another way.
// The first lists each key once, in the host's order, which has a small effect on the cost. The
// second takes entries that have only a signer and a tree, and adds credentials with a nonce.
void arrange_as_recorded(Discovery& discovery);
std::vector<Bytes> auth_as_recorded(std::vector<xdr::AuthEntry> entries, const Invocation& call);

// Gives the invocation that footprint, as the next ledger would hand it to the host: code is
// cached, expired temporary entries are gone, and archived ones are restored.
void fill_footprint(Invocation& invocation, const Discovery& discovery, const FindEntry& entries);

// For a call that ran out of budget: makes each key read-only, unless that stops the call sooner.
void drop_unneeded_writes(Invocation& invocation);

}  // namespace soroprof
