// An account's ledger entry, with the changes that stellar-core makes to it before a call.
#pragma once

#include <optional>

#include "base/json.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct AccountSigner {
  Bytes key;  // A SignerKey.
  std::uint64_t weight = 0;
};

// Each is its place in the account's `thresholds`.
enum class Threshold : std::uint8_t { low = 1, medium = 2 };

class Account {
 public:
  // Empty if the key has no entry.
  static std::optional<Account> in(const LedgerEntry& stored);

  [[nodiscard]] Bytes entry() const;
  [[nodiscard]] std::int64_t balance() const;
  // What it holds beyond its reserve and its offers to sell.
  [[nodiscard]] std::int64_t spendable(const LedgerInfo& ledger) const;
  [[nodiscard]] std::int64_t sequence() const;
  // When it last used a sequence number. Both are 0 if it has no record of that.
  [[nodiscard]] std::uint64_t sequence_ledger() const;
  [[nodiscard]] std::uint64_t sequence_time() const;
  // With its own key, unless that has no weight.
  [[nodiscard]] std::vector<AccountSigner> signers() const;
  [[nodiscard]] std::uint64_t threshold(Threshold which) const;

  void set_balance(std::int64_t stroops);
  // An account's first transaction makes its entry larger, to record the ledger and the time.
  void use_sequence(std::int64_t number, const LedgerInfo& ledger);
  // Does nothing if it has no such signer. Returns the account that sponsored the signer, if any.
  std::optional<std::string> remove_signer(const Bytes& key);
  void sponsor_one_fewer();

 private:
  explicit Account(Json entry) : entry_(std::move(entry)) {}

  // Version 0 is the AccountEntry, and the others are its nested extensions. This gives null for
  // one that it lacks.
  [[nodiscard]] const Json& part(int version) const;
  // This adds the extensions that it lacks.
  Json& extended_to(int version);

  Json entry_;
};

}  // namespace soroprof
