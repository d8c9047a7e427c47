// An account's ledger entry, with the changes that stellar-core makes to it before a call.
#pragma once

#include <optional>

#include "engine/host/invocation.h"
#include "stellar/structures.h"

namespace soroprof {

// Each is its place in the account's `thresholds`.
enum class Threshold : std::uint8_t { low = 1, medium = 2 };

struct Account : xdr::AccountEntry {
  // Empty if the key has no entry.
  static std::optional<Account> in(const LedgerEntry& stored);

  [[nodiscard]] Bytes entry() const { return xdr::encode<xdr::AccountEntry>(*this); }
  // What it holds beyond its reserve and its offers to sell.
  [[nodiscard]] std::int64_t spendable(const LedgerInfo& ledger) const;
  // Its signers, after its own key unless that has no weight. No weight counts for more than 255.
  [[nodiscard]] std::vector<xdr::AccountSigner> all_signers() const;
  [[nodiscard]] std::uint64_t threshold(Threshold which) const;

  // An account's first transaction makes its entry larger, to record the ledger and the time.
  void use_sequence(std::int64_t number, const LedgerInfo& ledger);
  // Does nothing if it has no such signer. Returns the account that sponsored the signer, if any.
  Address remove_signer(const Bytes& key);
  void sponsor_one_fewer();
};

}  // namespace soroprof
