// What the calls of a workload do with each kind of key, which no one call can show.
#pragma once

#include <map>
#include <set>

#include "engine/host/call_input.h"
#include "model/profile.h"

namespace soroprof {

class StorageHistory {
 public:
  // The calls that share a ledger have one `sequence`, and come in their order.
  void add(std::size_t sequence, const Invocation& call);

  // Whether any advice on that call depends on what other calls do.
  static bool matters_to(const ProfileData& profile);
  [[nodiscard]] std::vector<KeyHistory> of(const CallInput& input,
                                           const ProfileData& profile) const;

 private:
  struct Moment {
    std::uint64_t ledger = 0;
    std::uint64_t time = 0;
  };
  // Keys are alike if they differ only in their arguments, in contracts that run the same Wasm.
  using Pattern = std::pair<Bytes, std::string>;
  struct PatternUse {
    bool changes = false;
    std::uint64_t greatest_age = 0;
  };
  struct Known {
    Moment written;  // Or else when it was first seen.
    Pattern pattern;
  };

  static Pattern pattern_of(const Invocation& call, const StorageKey& key);

  std::map<Pattern, PatternUse> patterns_;
  std::set<Bytes> written_code_;  // The Wasm of the contracts to whose storage a call has written.

  std::size_t sequence_ = 0;
  std::map<Bytes, Known> known_;  // By ledger key, in that sequence.
};

}  // namespace soroprof
