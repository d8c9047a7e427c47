// What the network said of a call, which a replay is compared with.
#pragma once

#include <array>
#include <concepts>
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
  [[nodiscard]] std::int64_t total() const { return non_refundable + refundable; }
  [[nodiscard]] std::int64_t without_rent() const { return total() - rent; }
  bool operator==(const Fee&) const = default;
};

// How the chain ended a Soroban operation.
enum class OperationResult : std::uint8_t {
  none,  // The transaction failed before its operation was applied.
  success,
  malformed,
  trapped,
  resource_limit_exceeded,
  entry_archived,
  insufficient_refundable_fee,
  internal_error,   // stellar-core or the host met a fault of its own.
  unknown_failure,  // The transaction did not succeed, and was saved without its result.
};
// These are the XDR's names, and traces hold them. The type must match exactly, because a Json
// converts to any enum, and an archive would then take it for one.
const auto& names_of(std::same_as<OperationResult> auto /*unused*/) {
  static constexpr std::array names = {"",
                                       "Success",
                                       "Malformed",
                                       "Trapped",
                                       "ResourceLimitExceeded",
                                       "EntryArchived",
                                       "InsufficientRefundableFee",
                                       "TxInternalError",
                                       "Failed"};
  return names;
}
inline std::string name_of(OperationResult result) {
  return names_of(result).at(static_cast<std::size_t>(result));
}

struct ChainRecord {
  OperationResult result = OperationResult::none;
  Bytes success_hash;              // Of the return value and the events.
  Bytes writes_hash;               // See hash_of_writes.
  std::optional<HostError> error;  // The host's, where the node kept diagnostics.

  // stellar-core's `core_metrics`; empty when the node kept no diagnostics.
  std::map<std::string, std::uint64_t> metrics;
  std::optional<Fee> fee;
  std::int64_t fee_charged = 0;    // All that the account paid, or 0 if that is not known.
  std::vector<Bytes> diagnostics;  // The errors, calls and log of a call that failed.

  [[nodiscard]] bool succeeded() const { return result == OperationResult::success; }
  [[nodiscard]] bool has_figures() const {
    return metrics.contains("cpu_insn") && metrics.contains("mem_byte");
  }
  [[nodiscard]] std::optional<Cost> cost() const {
    return has_figures() ? std::optional(Cost{metrics.at("cpu_insn"), metrics.at("mem_byte")})
                         : std::nullopt;
  }
  // Why it failed: the host's error if that is known, or else the operation's result.
  [[nodiscard]] std::string failure() const { return error ? error->text() : name_of(result); }
  // Whether stellar-core ended the operation while it loaded entries, before the host could run.
  [[nodiscard]] bool stopped_before_host() const {
    return result == OperationResult::entry_archived ||
           (!succeeded() && cost() && cost()->cpu == 0);
  }
};

// One hash for the entries that a call left under its writable keys, given by key.
inline Bytes hash_of_writes(const std::map<Bytes, Bytes>& entries) {
  Bytes all;
  for (const auto& [key, entry] : entries) all += xdr::value_of(entry);
  return sha256(all);
}

}  // namespace soroprof
