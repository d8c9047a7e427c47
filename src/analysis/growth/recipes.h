// The ways in which a step of a seed might be made again and again.
#pragma once

#include "analysis/growth/findings.h"
#include "analysis/growth/seed.h"

namespace soroprof {

inline constexpr Advance a_ledger{1, seconds_per_ledger};
inline constexpr Advance a_day{ledgers_per_day, (ledgers_per_day * seconds_per_ledger)};

// A step, in whose place some calls are to be repeated.
struct Site {
  const Seed* seed = nullptr;
  std::size_t index = 0;

  [[nodiscard]] const SeedStep& step() const { return seed->steps.at(index); }
};

struct Recipe {
  ScenarioCall round;
  // The earlier calls that prepared what the round makes fresh. Some of them may be needed first.
  std::vector<ScenarioCall> helpers;
  std::vector<std::string> fresh;  // The names of those arguments.
  bool has_new_users = false;
  bool has_new_numbers = false;
  bool counts = false;  // Each round raises a count that a contract keeps, or the time.
};

// The plainest come first. In all of them the clock stands still.
std::vector<Recipe> recipes_for(const Site& site);

// The same recipe, with so much time before each round. Its deadlines move with the clock.
Recipe with_clock(const Site& site, Recipe recipe, Advance advance);

// For a recipe that has stopped, perhaps only for want of funds: the same with the least amounts,
// and then with the story's funding made again each time too.
std::vector<Recipe> thriftier(const Site& site, const Recipe& recipe);

// Calls that give each payer of the step so many times what it paid. A story may have set those
// balances with no call. Twice as much leaves room for a payment that rises.
std::vector<ScenarioCall> refunds_of(const Site& site, std::uint64_t times = 2);

// Puts in the round's `before` those of the helpers that can be made again and again.
Recipe with_helpers(const Site& site, Recipe recipe);

// The call, with `name` wherever it has the address `old`.
ScenarioCall with_address(ScenarioCall call, const std::string& old, const std::string& name);

// A value like the slot's, which holds a sum of `i`. Null for one that cannot differ so.
Json fresh_value(const Seed& seed, const Slot& slot, const std::string& new_user = "newcomer{i}");

}  // namespace soroprof
