// The ledger that a test had, before and after each of its calls. Only the changes are kept.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/crypto.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct TestEntry {
  Shared<Bytes> entry;  // Empty once it is deleted.
  std::uint32_t live_until = 0;
  std::uint32_t created = 0;  // The ledger in which the test made it.

  [[nodiscard]] bool exists() const { return !entry.empty(); }
};

// A digest of a set of hashes, whatever their order. Adding a hash again takes it out.
struct SetDigest {
  void toggle(ByteView hash);

  Bytes bytes = Bytes(hash_size, '\0');
};

// The entries of one Env, at each moment: the start and the end of each of its calls.
class EnvHistory {
 public:
  using Changes = std::map<Bytes, TestEntry>;

  // An entry that is there already keeps its `created`.
  void set(const Bytes& key, TestEntry entry);
  // Returns the moment that has all that was set so far. What is set next is in the one after it.
  std::size_t end_moment();

  [[nodiscard]] TestEntry find(const Bytes& key, std::size_t moment) const;
  // By moment, what changed since the one before.
  [[nodiscard]] const std::vector<Changes>& changes() const { return changes_; }
  // The same for any two histories that now hold the same.
  [[nodiscard]] Bytes digest(bool with_nonces) const;

  // The ledger of the first call. Tests often set the ledger's number only after they have
  // registered their contracts, so what they made earlier counts as made then.
  std::optional<std::uint32_t> first_sequence;

 private:
  struct Versions {
    std::vector<std::size_t> moments;
    Bytes latest_hash;
  };

  std::vector<Changes> changes_{1};
  std::map<Bytes, Versions> versions_;
  SetDigest digest_;
  SetDigest nonce_digest_;
};

struct TtlLimits {
  std::uint32_t min_temporary = 0;
  std::uint32_t min_persistent = 0;
  std::uint32_t max = 0;
};

// Whose TTLs a call is replayed with.
enum class TtlsOf : std::uint8_t {
  as_on_mainnet,  // Each entry has the TTL that it would have if the test had run on mainnet.
  test,           // Entries have the test's TTLs, and the limits on TTLs are the test's too.
};

struct TestLedger {
  LedgerInfo info;
  TtlLimits limits;
  std::shared_ptr<const EnvHistory> history;
  std::size_t moment = 0;
  // What the call itself read from the snapshot that its Env was made from.
  std::map<Bytes, TestEntry> fetched;

  // Mainnet's, unless the test's is newer: code from a newer SDK runs only on its own protocol.
  [[nodiscard]] std::uint32_t replay_protocol() const;
  // Of the ledger at the start of a call: the same ledger at the end of that call.
  [[nodiscard]] TestLedger after_call() const { return {info, limits, history, moment + 1}; }
  [[nodiscard]] TestEntry stored(const Bytes& key) const;
  // `settings` are mainnet's.
  [[nodiscard]] LedgerEntry find(const Bytes& key, TtlsOf ttls, const Settings& settings) const;
  // Empty if there is none.
  [[nodiscard]] ByteView entry_at(const Bytes& key) const;
  // Up to host 27 a native contract has the empty Wasm as its code, and from 28 a line of text.
  [[nodiscard]] bool is_placeholder(ByteView wasm_hash) const;
  // The hashes of the real Wasm that its Env held at any moment.
  [[nodiscard]] std::vector<Bytes> wasm_in_history() const;
  [[nodiscard]] bool is_native(ByteView instance_entry) const;
};

}  // namespace soroprof
