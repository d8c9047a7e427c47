// Signs the auth entries of a local call, so that the enforcing host accepts them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "ledger/sandbox/local_ledger.h"
#include "model/diagnostic.h"

namespace soroprof {

// What is done about a contract that has no __check_auth, and so can authorise nothing by
// signature.
enum class MissingCheckAuth : std::uint8_t {
  refuse,    // As the network does.
  stand_in,  // As a test does that mocks all auth.
};

// The enforcing host cannot skip a check. For an address whose key we do not hold, something that
// we can satisfy stands in: a signer added to an account, or a __check_auth that accepts
// everything.
struct StandIns {
  MissingCheckAuth missing_check_auth = MissingCheckAuth::refuse;
  std::map<std::string, Diagnostic>
      notes;                             // By address: what was done, and what it does to the cost.
  std::map<Bytes, LedgerEntry> entries;  // In place of the ledger's, for this call only.
};

// `entry` is a SorobanAuthorizationEntry as the recording host returns it. The result is empty for
// a contract that no such entry could speak for.
std::optional<Bytes> sign_auth(ByteView entry, LocalLedger& ledger, StandIns& stand_ins);

}  // namespace soroprof
