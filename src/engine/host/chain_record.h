// What the network said of a call, to hold a replay against.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/crypto.h"
#include "model/cost.h"
#include "model/host_error.h"
#include "stellar/xdr.h"

namespace soroprof {

struct Fee {
  std::int64_t non_refundable = 0;
  std::int64_t refundable = 0;
  std::int64_t rent = 0;  // A part of `refundable`.
  bool operator==(const Fee&) const = default;
};

// A whole transaction's result, when stellar-core or the host has met a fault of its own.
inline constexpr const char* internal_error_result = "TxInternalError";

// Of a transaction that was saved without its result, and did not succeed.
inline constexpr const char* unknown_failure_result = "Failed";

struct ChainRecord {
  // The operation's result, by its XDR name: Success, Trapped, ResourceLimitExceeded…
  std::string result;
  Bytes success_hash;              // Of the return value and the events.
  Bytes writes_hash;               // See hash_of_writes.
  std::optional<HostError> error;  // The host's, where the node kept diagnostics.

  // stellar-core's `core_metrics`; empty when the node kept no diagnostics.
  std::map<std::string, std::uint64_t> metrics;
  std::optional<Fee> fee;
  std::vector<Bytes> diagnostics;  // The `error` events of a call that failed.

  [[nodiscard]] bool succeeded() const { return result == "Success"; }
  [[nodiscard]] bool has_figures() const {
    return metrics.contains("cpu_insn") && metrics.contains("mem_byte");
  }
  [[nodiscard]] std::optional<Cost> cost() const {
    return has_figures() ? std::optional(Cost{metrics.at("cpu_insn"), metrics.at("mem_byte")})
                         : std::nullopt;
  }
  // Why it failed: the host's error if that is known, or else the operation's result.
  [[nodiscard]] std::string failure() const { return error ? error->text() : result; }
  // Whether stellar-core ended the operation while it loaded entries, before the host could run.
  [[nodiscard]] bool stopped_before_host() const {
    return result == "EntryArchived" || (!succeeded() && cost() && cost()->cpu == 0);
  }
};

// One hash for the entries that a call left under its writable keys, given by key.
inline Bytes hash_of_writes(const std::map<Bytes, Bytes>& entries) {
  Bytes all;
  for (const auto& [key, entry] : entries) all += xdr::value_of(entry);
  return sha256(all);
}

}  // namespace soroprof
