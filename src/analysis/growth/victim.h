// A call that is tried on the states that growth leaves, since it may be the one that breaks.
#pragma once

#include "analysis/growth/projection.h"
#include "analysis/growth/recipes.h"

namespace soroprof {

class Victim {
 public:
  // The growth takes the place of the step `site`. `wait` passes just before the call.
  Victim(const Site& site, std::size_t step, Advance wait = {});

  // Tries the call on that state. The first time, it also finds which of the story's calls, from
  // the site on, it needs before it.
  Trial probe(const ScenarioState& grown);
  // Notes a call that passed, at a larger count than any so far.
  void note(std::uint64_t count, const Trial& trial);

  [[nodiscard]] const SeedStep& step() const { return site_.seed->steps.at(step_); }
  [[nodiscard]] const Advance& wait() const { return call_.advance; }
  // What follows the growth in a scenario. The last is the call itself.
  [[nodiscard]] std::vector<ScenarioCall> calls() const;

  std::vector<Reading> readings;
  // Two calls that passed, which differ enough to show what grows, and are quick to profile.
  std::optional<Trial> smaller;
  std::optional<Trial> larger;

 private:
  Trial make(ScenarioState state, Failures failures);

  Site site_;
  std::size_t step_;
  ScenarioCall call_;
  std::vector<ScenarioCall> lead_;
  bool has_lead_ = false;
};

// The steps to try as victims of growth at that site: for each function, the first after the site,
// or else the last before it.
std::vector<std::size_t> steps_to_watch(const Site& site);

}  // namespace soroprof
