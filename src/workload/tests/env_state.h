// The ledger of one of a test's Envs, as it is when Wasm makes the calls.
//
// A contract may store other things as Wasm than natively, for example because of a constant under
// `#[cfg(test)]`. So this keeps what the Wasm wrote, and the test's own ledger supplies the rest.
// Whatever else changed in the test is laid on top, key by key: what it wrote under `as_contract`,
// and what was written by a mock or by a call that was not made again.
#pragma once

#include "workload/tests/test_ledger.h"

namespace soroprof {

// By key. An entry that does not exist has been deleted.
using Writes = std::map<Bytes, LedgerEntry>;

// Whether the entries hold the same, whichever ledger last changed them. Either may be empty.
bool is_same_value(ByteView entry, ByteView other);

class EnvState {
 public:
  // The settings are mainnet's, and must outlive it.
  explicit EnvState(const Settings& settings) : mainnet_(&settings) {}

  // Lays on top all that changed in the test up to that moment, unless this is past it already.
  void advance_to(const TestLedger& ledger) { lay_changes(ledger, {}); }
  // Ends the call that began on `before`. For their keys, `writes` take the place of the test's.
  void commit(const TestLedger& before, const Writes& writes);

  // `ledger` is the test's, at the start of the call that is being made.
  [[nodiscard]] LedgerEntry find(const TestLedger& ledger, const Bytes& key, TtlsOf ttls) const;
  // Whether the key holds something else here than in the test.
  [[nodiscard]] bool departs_at(const TestLedger& ledger, const Bytes& key) const;
  // The same for two states that have the same writes and the same `has_differed`.
  [[nodiscard]] Bytes digest() const { return digest_.bytes + (has_differed ? "1" : "0"); }

  // A call has given another result than in the test. If a later one then fails, it is tried on the
  // test's own ledger.
  bool has_differed = false;

 private:
  void lay_changes(const TestLedger& ledger, const Writes& skipped);
  void lay(const Bytes& key, const TestLedger& ledger);
  void put(LedgerEntry entry);
  void forget(const Bytes& key);

  const Settings* mainnet_;
  Writes written_;
  SetDigest digest_;
  std::size_t moment_ = 0;
  std::uint32_t sequence_ = 0;
};

}  // namespace soroprof
