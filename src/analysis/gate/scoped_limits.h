// Limits from the command line, each on some of a run's calls or code.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/forecast/rates.h"
#include "formats/baseline/baseline.h"

namespace soroprof {

struct ScopedLimit {
  std::string scope;  // A contract, "contract::function" or a call's name. Empty for all.
  Resource resource{};
  std::uint64_t most = 0;
};

// What the user holds costs to.
struct CostGate {
  std::optional<std::uint64_t> tolerance_ppm;
  std::vector<ScopedLimit> limits;
  std::optional<std::uint64_t> year;  // The most that a year may cost, in stroops.
  GivenRates rates;                   // For that year.

  [[nodiscard]] bool has_limits() const { return !limits.empty() || year; }
};

// Where a call has two limits on one thing, the lower holds. A limit that is on nothing is an Error
// if the run is whole, and otherwise an unknown. `before` is the whole baseline.
void add_limits(Aggregate& run, const std::vector<ScopedLimit>& limits, bool is_partial,
                const std::optional<Baseline>& before);

// A call that stops early is cheap, and that says nothing of what the whole call would cost.
void doubt_unfinished_calls(Aggregate& run);

}  // namespace soroprof
