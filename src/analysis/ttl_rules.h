// When a call extends an entry's TTL, and by how much.
//
// An asset's contract extends its entries inside the host, where no log sees it. So the rules are
// found by running the call again with other TTLs. A contract cannot read a TTL, so it does the
// same work each time.
#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "engine/host/recording.h"

namespace soroprof {

// All its figures are in ledgers that are left, which is 0 for an entry in its last ledger.
struct TtlRule {
  Bytes key;
  std::uint32_t threshold = 0;  // The most with which the entry is still extended.
  std::uint32_t extend_to = 0;
  std::uint32_t most_added = 0;  // It is less than `extend_to` for the capped form of CAP-78.
  std::uint32_t rent_size = 0;

  [[nodiscard]] std::uint32_t added_to(std::uint32_t left) const {
    return left > threshold || left >= extend_to ? 0 : std::min(extend_to - left, most_added);
  }
};

// Those that it finds live, and that have a TTL.
std::set<Bytes> live_keys_of(const Invocation& call);

// The same call, with each of those entries in its last ledger.
Invocation with_ttls_running_out(Invocation call, const std::set<Bytes>& keys);

// What such a call adds to the TTL of each of those that it extends.
std::map<Bytes, std::uint32_t> extensions_of(const Invocation& call, const std::set<Bytes>& keys);

// A rule for each of those that the call keeps alive for as long as it recurs. An extension up to
// a fixed ledger is no such rule. `hints` may be the rules of a like call, and only save time.
std::vector<TtlRule> ttl_rules_of(const Invocation& call, const std::set<Bytes>& keys,
                                  const std::vector<TtlRule>& hints = {});

// The rent that a day adds to the entries which the call keeps alive. Empty if there are none.
std::optional<std::uint64_t> rent_per_day(const Invocation& call);

}  // namespace soroprof
