// Finds what a call touches and whose authority it needs, on the recording host.
// That host charges otherwise than the network's, so nothing is ever measured there.
#pragma once

#include <vector>

#include "engine/host/invocation.h"
#include "engine/host/ledger_entry.h"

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
  bool ran_out = false;     // Then it forgets what was written too, and every key may have been.
};

// Ignores the invocation's footprint and declared resources.
Discovery discover(const Invocation& invocation, AuthMode mode, const FindEntry& entries);

// Gives the invocation that footprint, as the next ledger would hand it to the host: code is
// cached, expired temporary entries are gone, and archived ones are restored.
void fill_footprint(Invocation& invocation, const Discovery& discovery, const FindEntry& entries);

// For a call that ran out: makes read-only each key that it runs as far without writing.
void drop_unneeded_writes(Invocation& invocation);

}  // namespace soroprof
