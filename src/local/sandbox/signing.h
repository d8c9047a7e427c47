// Signs the auth entries of a local call, so that the enforcing host accepts them.
#pragma once

#include <map>
#include <set>
#include <string>

#include "local/sandbox/local_ledger.h"

namespace soroprof {

// The enforcing host cannot skip a check. For an address whose key we do not hold, something that
// we can satisfy stands in: a signer added to an account, or a contract that accepts everything.
struct StandIns {
  std::set<std::string> addresses;
  std::map<Bytes, StoredEntry> entries;  // In place of the ledger's, for this call only.
};

// `entry` is a SorobanAuthorizationEntry as the recording host returns it.
Bytes sign_auth(ByteView entry, LocalLedger& ledger, StandIns& stand_ins);

// Says whose auth was skipped, and what that does to the cost.
std::string describe_stand_in(const std::string& address);

}  // namespace soroprof
