// The ledger of a test, as it was before each of its calls. Only what changed is kept for a call.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/crypto.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct TestEntry {
  std::shared_ptr<const Bytes> entry;  // Null once it is deleted.
  std::uint32_t live_until = 0;
  std::uint32_t created = 0;  // The ledger in which the test made it.
};

// The entries of one Env.
class EnvHistory {
 public:
  // What is set from here on is for the calls after this one.
  std::size_t next_call() { return calls_++; }
  // An entry that is there already keeps its `created`.
  void set(const Bytes& key, TestEntry entry);
  [[nodiscard]] TestEntry find(const Bytes& key, std::size_t call) const;
  [[nodiscard]] std::vector<Bytes> keys() const;
  // The same for any two histories that now hold the same.
  [[nodiscard]] Bytes digest(bool with_nonces) const;

 private:
  struct Versions {
    std::vector<std::pair<std::size_t, TestEntry>> by_first_call;
    Bytes latest_hash;
  };

  std::map<Bytes, Versions> entries_;
  std::size_t calls_ = 0;
  Bytes digest_ = Bytes(hash_size, '\0');
  Bytes nonce_digest_ = digest_;
};

struct TtlLimits {
  std::uint32_t min_temporary = 0;
  std::uint32_t min_persistent = 0;
  std::uint32_t max = 0;
};

// Whose TTLs a call is replayed with.
enum class TtlsOf : std::uint8_t {
  as_on_mainnet,  // Each entry has the TTL that it would have if the test had run on mainnet.
  test_entries,   // Entries have the test's, and the limits are mainnet's.
  test,           // The limits are the test's too.
};

struct TestLedger {
  LedgerInfo info;
  TtlLimits limits;
  std::shared_ptr<const EnvHistory> history;
  std::size_t call = 0;
  // What the call itself read from the snapshot that its Env was made from.
  std::map<Bytes, TestEntry> fetched;

  // `settings` are mainnet's.
  [[nodiscard]] LedgerEntry find(const Bytes& key, TtlsOf ttls, const Settings& settings) const;
  // Empty if there is none.
  [[nodiscard]] ByteView entry_at(const Bytes& key) const;
  // Up to host 27 a native contract has the empty Wasm as its code, and from 28 a line of text.
  [[nodiscard]] bool is_placeholder(ByteView wasm_hash) const;
  [[nodiscard]] bool is_native(ByteView instance_entry) const;
};

}  // namespace soroprof
