// What two calls must share for one to stand for the other: how they end, which keys they use, the
// sizes of those entries, and their fee.
#pragma once

#include <memory>

#include "analysis/forecast/made_call.h"
#include "model/storage_key.h"

namespace soroprof {

// A key that is another one in each call, such as an order's or a new user's.
struct PassingKey {
  StorageKey pattern;
  Bytes key;
  // What each call adds to the numbers in it. It is empty if the keys differ in anything else.
  std::optional<std::vector<Wide>> step;
};

class CallShape {
 public:
  // Null unless the two are alike, and the second leaves the keys that they share as it found them
  // but for their values and their TTLs.
  static std::shared_ptr<const CallShape> shared_by(const MadeCall& first, const MadeCall& second);

  [[nodiscard]] bool fits(const MadeCall& call) const;
  // Those that each call uses.
  [[nodiscard]] const std::set<Bytes>& fixed_keys() const { return fixed_; }
  // Of a call with the same patterns of keys. Otherwise there are none. Nonces are left out.
  [[nodiscard]] std::vector<PassingKey> passing_keys(const MadeCall& call) const;
  // Whether it needs an entry that only making the calls before it would give.
  [[nodiscard]] bool needs_earlier_calls() const { return needs_earlier_calls_; }

 private:
  struct KeyShape {
    Bytes fixed_key;
    std::string pattern;  // Of any other, whoever owns it: a nonce is its signer's.
    bool is_writable = false;
    bool is_restored = false;
    std::size_t size_before = 0;
    std::size_t size_after = 0;

    auto operator<=>(const KeyShape&) const = default;
  };

  [[nodiscard]] std::vector<KeyShape> keys_of(const MadeCall& call) const;
  [[nodiscard]] std::vector<PassingKey> sorted_passing_keys(const MadeCall& call) const;

  bool passes_ = false;
  std::set<Bytes> fixed_;
  std::vector<KeyShape> keys_;
  std::vector<PassingKey> passing_;
  std::uint64_t fee_ = 0;  // Without the extensions of fixed keys.
  bool needs_earlier_calls_ = false;
};

// What the call would have done had those keys needed no extension.
Outcome without_extensions(Outcome outcome, const std::set<Bytes>& keys);

// The numbers in the key of a contract's data.
std::vector<Wide> numbers_in_key(ByteView ledger_key);

}  // namespace soroprof
