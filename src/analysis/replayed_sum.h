// The profiles of many calls as one, which gets its source lines only once they are all added.
// Giving a small call its lines takes several times as long as running it.
#pragma once

#include "analysis/summed_profile.h"
#include "engine/profiler/profiler.h"

namespace soroprof {

// The call's tree as it was replayed, with the fees of its keys and events. Any thread may make it.
Profile with_fees(RawProfile replayed);

class ReplayedSum {
 public:
  // Both must outlive it.
  ReplayedSum(SymbolFinder& finder, NamedKeys& keys) : finder_(&finder), sum_(&keys) {}

  // `priced` is what `with_fees` gave for that call.
  void add(const CallInput& input, Profile& priced);
  // A line's fee for instructions is rounded down once, and not in each call. What is left of the
  // calls' fees is the `rounding` frame's, as it is for one call.
  [[nodiscard]] Profile finish(const std::string& title) const;

 private:
  SymbolFinder* finder_;
  Symbols symbols_;
  SummedProfile sum_;
  std::vector<std::map<std::uint32_t, Fuel>> code_;  // By node of the sum, and then by offset.
  Bill prices_;
};

}  // namespace soroprof
