// A story that has been run, with the state before each of its calls.
#pragma once

#include <deque>

#include "analysis/growth/trial.h"
#include "stellar/written_value.h"
#include "workload/scenario/story.h"

namespace soroprof {

struct SeedStep {
  ScenarioCall written;  // As a scenario of the story has it.
  // Its first round, with no reference or sum left in it. It has no function if it was not made.
  ScenarioCall call;
  std::vector<Slot> slots;
  std::optional<Slot> result;  // If it has no parts.
  Trial trial;
  std::shared_ptr<const ScenarioState> before;
  bool is_kept = true;  // Otherwise it was made on a fork, and later steps do not see it.
  bool is_invented = false;

  [[nodiscard]] bool was_made() const { return !call.function.empty(); }
  [[nodiscard]] bool writes() const { return was_made() && !trial.is_view(); }
};

// Whether the call only gives someone the funds or the allowance for another.
bool only_funds(const ScenarioCall& call);

class Seed {
 public:
  // Deploys the story's contracts, and makes none of its calls. Each contract also gets a series,
  // so that a search can ask for fresh ones like it. Throws an Error if one cannot be deployed.
  Seed(const SearchTerms& its_terms, Story its_story);
  Seed(const Seed&) = delete;
  Seed& operator=(const Seed&) = delete;

  void make_calls_of_story();
  // Makes the call after the last step, and adds it if it passes. A view is never kept.
  Trial add_invented(const ScenarioCall& call, bool is_kept, Failures explained);

  [[nodiscard]] const ScenarioState& state() const { return *state_; }
  // What a report calls that address.
  [[nodiscard]] std::string label_of(const std::string& address) const;
  // The name of that contract's series. It is empty if it has none.
  [[nodiscard]] std::string series_of(const std::string& contract) const;
  // The steps before that one, and then `calls`.
  [[nodiscard]] Story story_with(std::size_t step, const std::vector<ScenarioCall>& calls) const;

  const SearchTerms& terms;
  Story story;
  std::deque<SeedStep> steps;
  std::map<std::string, std::string> failures;  // Of the functions that were tried and failed.

 private:
  static void describe(SeedStep& step, ScenarioState& after);
  void make(ScenarioCall call);

  std::shared_ptr<const ScenarioState> state_;
};

}  // namespace soroprof
