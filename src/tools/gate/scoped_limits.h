// Limits from the command line, each on some of a run's calls or code.
#pragma once

#include "analysis/aggregate.h"

namespace soroprof {

struct ScopedLimit {
  std::string scope;  // A contract, "contract::function" or a call's name. Empty for all.
  Resource resource{};
  std::uint64_t most = 0;
};

// Where a call has two limits on one thing, the lower holds. Returns false if it is on nothing.
bool add_limit(Aggregate& run, const ScopedLimit& limit);

// For a limit that is on nothing. That is an Error if the run is whole, and otherwise an unknown.
// `before` is the whole baseline.
void doubt_idle_limit(Aggregate& run, const ScopedLimit& limit, bool is_partial,
                      const std::optional<Aggregate>& before);

// A call that stops early is cheap, and that says nothing of what the whole call would cost.
void doubt_unfinished_calls(Aggregate& run);

}  // namespace soroprof
