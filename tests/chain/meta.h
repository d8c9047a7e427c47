// Pieces of a ledger's meta, in the JSON form of their XDR.
#pragma once

#include "base/json.h"
#include "engine/host/chain_record.h"
#include "engine/host/recording.h"

namespace soroprof::test {

// By Stellar's own package.
Bytes xdr_bytes(const std::string& type, const Json& value);
Json json_list(const char* type, const std::vector<Bytes>& values);

// A ConfigUpgradeSet, with every field that the XDR has.
Json whole_settings(const Settings& settings);
Json ledger_header(const LedgerInfo& ledger, ByteView previous_hash, ByteView transaction_set_hash);
// Each Soroban transaction has a stage of its own, so each sees all that those before it did.
Json transaction_set(ByteView previous_hash, const Json& classic, const Json& soroban);

// The events that stellar-core adds to the host's: the error, and `core_metrics`.
Json diagnostics_of(const Invocation& invocation, const Outcome& outcome);
Json soroban_meta(const Outcome& outcome, const Fee& fee);
// An InvokeHostFunctionResult.
Json result_of(const Outcome& outcome);

}  // namespace soroprof::test
