// Makes one round of calls again and again, and can go back to the state after any of them.
#pragma once

#include "analysis/growth/projection.h"

namespace soroprof {

class Repetition {
 public:
  // A round is the call with its `advance` and its `before`. With no function, only time passes.
  Repetition(const SearchTerms& terms, std::shared_ptr<const ScenarioState> start,
             ScenarioCall round);

  // Goes on until that many rounds are made, one fails, or the work passes `most_work`. Work is
  // counted in CPU instructions, with some more for each call. It stands for time, and is
  // repeatable.
  void extend_to(std::uint64_t count, std::uint64_t most_work = UINT64_MAX);
  [[nodiscard]] ScenarioState state_after(std::uint64_t count) const;
  // The calls of the round that failed, up to the one that did.
  [[nodiscard]] std::vector<Trial> explain_stop() const;

  [[nodiscard]] const ScenarioCall& round() const { return round_; }
  [[nodiscard]] std::uint64_t made() const { return readings_.size(); }
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  // Whether that was at a limit, as far as a failure that is not explained shows.
  [[nodiscard]] bool has_met_limit() const { return has_met_limit_; }
  // For each round, the most that any of its calls used. Those that only fund it are left out.
  [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
  // The calls of the last round that passed, without those that only fund it.
  [[nodiscard]] const std::vector<Trial>& last_round() const { return last_round_; }
  // What the first so many rounds cost, with their rent. Past the last, their fee goes on rising as
  // it has.
  [[nodiscard]] std::uint64_t cost_of(std::uint64_t count) const;

 private:
  std::vector<Trial> make_round(ScenarioState& state, std::uint64_t number,
                                Failures failures) const;

  const SearchTerms* terms_;
  ScenarioCall round_;
  std::vector<std::shared_ptr<const ScenarioState>> checkpoints_;
  std::unique_ptr<ScenarioState> state_;
  std::vector<Reading> readings_;
  std::vector<std::uint64_t> costs_{0};  // By the count of rounds.
  std::vector<Trial> last_round_;
  std::uint64_t work_ = 0;
  bool has_stopped_ = false;
  bool has_met_limit_ = false;
};

}  // namespace soroprof
