// What one call adds to the counters and amounts that it stores.
//
// A call that is counted and not made must still move these on. Otherwise a supply would never
// reach its cap, and the forecast would pass calls that the network will refuse.
#pragma once

#include <map>

#include "analysis/forecast/made_call.h"
#include "ledger/sandbox/local_ledger.h"

namespace soroprof {

class Steps {
 public:
  Steps() = default;
  // From two calls in a row. A number that they move by amounts which are far apart is random, or
  // is set and not added to, so it gets no step.
  Steps(const MadeCall& first, const MadeCall& second, const std::set<Bytes>& keys);

  [[nodiscard]] bool empty() const { return by_key_.empty(); }

  // With the amounts of a later call. Empty if one is far from what it was, since the calls between
  // then moved it along a curve.
  [[nodiscard]] std::optional<Steps> renewed_by(const MadeCall& call) const;

  // Moves the entries on by that many calls, the last of which was in that ledger. Returns false
  // if a number no longer fits its type.
  [[nodiscard]] bool apply(LocalLedger& ledger, std::uint64_t calls, const LedgerInfo& last) const;

  // What `later` adds over these. Half the calls between the two had that much more, on average.
  [[nodiscard]] Steps short_of(const Steps& later) const;
  // Sets each number that goes up by 1 to `count`. Returns false if there is none.
  [[nodiscard]] bool set_counters(LocalLedger& ledger, Wide count) const;

 private:
  enum class Kind : std::uint8_t { added, timestamp, sequence };
  struct Step {
    Kind kind = Kind::added;
    Wide amount = 0;
  };

  static std::vector<Step> of(const MadeCall& call, const Bytes& key);
  // Puts what `change` gives for each number and its step in the ledger, unless it gives nothing.
  bool edit(LocalLedger& ledger,
            const std::function<std::optional<Wide>(Wide, const Step&)>& change) const;
  static bool are_near(const Step& one, const Step& other);

  std::map<Bytes, std::vector<Step>> by_key_;  // With one for each number of the entry's value.
};

}  // namespace soroprof
