#include "analysis/growth/repetition.h"

#include <algorithm>

#include "analysis/growth/seed.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

// Each state holds the entries that were current then, which may be 64 KiB each.
constexpr std::uint64_t rounds_per_checkpoint = 8;

// About how many instructions the host could run in the time that the call took.
std::uint64_t work_of(const Trial& trial) {
  return trial.needed_discovery ? 15'000'000 + (3 * trial.outcome.cpu)
                                : 2'000'000 + trial.outcome.cpu;
}

}  // namespace

Repetition::Repetition(const SearchTerms& terms, std::shared_ptr<const ScenarioState> start,
                       ScenarioCall round)
    : terms_(&terms),
      round_(std::move(round)),
      checkpoints_{std::move(start)},
      state_(std::make_unique<ScenarioState>(*checkpoints_.front())) {}

std::vector<Trial> Repetition::make_round(ScenarioState& state, std::uint64_t number,
                                          Failures failures) const {
  if (std::string end = obstacle_to([&] { state.advance(round_.advance); }); !end.empty())
    return {Trial{.failure = std::move(end)}};
  std::vector<Trial> trials;
  for (const ScenarioCall& earlier : round_.before) {
    if (!trials.emplace_back(try_call(*terms_, state, earlier, number, failures)).passes())
      return trials;
  }
  if (!round_.function.empty())
    trials.push_back(try_call(*terms_, state, round_, number, failures));
  return trials;
}

void Repetition::extend_to(std::uint64_t count, std::uint64_t most_work) {
  while (made() < count && !has_stopped_ && work_ <= most_work) {
    std::vector<Trial> trials = make_round(*state_, made() + 1, Failures::unexplained);
    has_stopped_ = !trials.empty() && !trials.back().passes();
    if (has_stopped_) {
      has_met_limit_ = trials.back().ran_out || trials.back().broken_limit();
      return;
    }
    Reading& reading = readings_.emplace_back(Reading{made() + 1});
    costs_.push_back(costs_.back());
    last_round_.clear();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      work_ += work_of(trials[i]);
      if (i < round_.before.size() && only_funds(round_.before[i])) continue;
      std::ranges::transform(reading.used, trials[i].used(), reading.used.begin(),
                             std::ranges::max);
      reading.fee = std::max(reading.fee, trials[i].fee);
      costs_.back() += trials[i].fee + trials[i].rent;
      last_round_.push_back(std::move(trials[i]));
    }
    if (made() % rounds_per_checkpoint == 0)
      checkpoints_.push_back(std::make_shared<const ScenarioState>(*state_));
  }
}

ScenarioState Repetition::state_after(std::uint64_t count) const {
  if (count == made() && !has_stopped_) return *state_;
  const std::uint64_t checkpoint = count / rounds_per_checkpoint;
  ScenarioState state = *checkpoints_.at(checkpoint);
  for (std::uint64_t done = checkpoint * rounds_per_checkpoint; done < count; ++done)
    make_round(state, done + 1, Failures::unexplained);
  return state;
}

std::vector<Trial> Repetition::explain_stop() const {
  ScenarioState state = state_after(made());
  return make_round(state, made() + 1, Failures::explained);
}

std::uint64_t Repetition::cost_of(std::uint64_t count) const {
  if (count <= made()) return costs_[count];
  const std::uint64_t third = made() / 3;
  if (third == 0) return costs_.back() / made() * count;
  const auto mean_until = [&](std::uint64_t end) {
    return static_cast<double>(costs_[end] - costs_[end - third]) / static_cast<double>(third);
  };
  const double last = mean_until(made());
  const double rise = std::max(0.0, last - mean_until(made() - third)) / static_cast<double>(third);
  const auto more = static_cast<double>(count - made());
  return costs_.back() + static_cast<std::uint64_t>(
                             more * (last + (rise * (static_cast<double>(third) + more) / 2)));
}

}  // namespace soroprof
