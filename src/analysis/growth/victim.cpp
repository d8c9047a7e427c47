#include "analysis/growth/victim.h"

#include "base/lists.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

bool passes_whole(const SearchTerms& terms, ScenarioState& state, const ScenarioCall& call) {
  for (std::uint64_t round = 1; round <= call.repeat; ++round) {
    if (!obstacle_to([&] { state.begin_round(call, round); }).empty()) return false;
    if (!call.function.empty() && !try_call(terms, state, call, round).passes()) return false;
  }
  return true;
}

}  // namespace

Victim::Victim(const Site& site, std::size_t step, Advance wait)
    : site_(site), step_(step), call_(this->step().call) {
  call_.advance = wait;
}

Trial Victim::make(ScenarioState state, Failures failures) {
  const SearchTerms& terms = site_.seed->terms;
  for (const ScenarioCall& call : lead_) {
    if (!passes_whole(terms, state, call)) return {.failure = "a call before it fails"};
  }
  if (std::string end = obstacle_to([&] { state.advance(call_.advance); }); !end.empty())
    return {.failure = std::move(end)};
  return try_call(terms, state, call_, 1, failures);
}

Trial Victim::probe(const ScenarioState& grown) {
  Trial trial = make(grown, Failures::unexplained);
  if (trial.ran_out && trial.limits.empty()) return make(grown, Failures::explained);
  if (std::exchange(has_lead_, true) || trial.passes() || trial.broken_limit()) return trial;
  auto state = std::make_unique<ScenarioState>(grown);
  for (std::size_t index = site_.index; index < step_; ++index) {
    const SeedStep& earlier = site_.seed->steps[index];
    if (!earlier.is_kept || (earlier.was_made() && !earlier.writes())) continue;
    auto next = std::make_unique<ScenarioState>(*state);
    if (!passes_whole(site_.seed->terms, *next, earlier.written)) continue;
    lead_.push_back(earlier.written);
    state = std::move(next);
  }
  return lead_.empty() ? trial : probe(grown);
}

void Victim::note(std::uint64_t count, const Trial& trial) {
  constexpr std::uint64_t most_cpu_to_profile = 20'000'000;
  readings.push_back({count, trial.used(), trial.fee});
  if (!smaller) {
    smaller = trial;
  } else if (!larger || trial.outcome.cpu < most_cpu_to_profile) {
    larger = trial;
  }
}

std::vector<ScenarioCall> Victim::calls() const {
  std::vector<ScenarioCall> all = lead_;
  all.push_back(call_);
  return all;
}

std::vector<std::size_t> steps_to_watch(const Site& site) {
  std::map<std::string, std::size_t> by_function;
  for (std::size_t index = 0; index < site.seed->steps.size(); ++index) {
    const SeedStep& step = site.seed->steps[index];
    if (!step.was_made() || !step.trial.is_subject) continue;
    std::size_t& chosen = by_function.try_emplace(step.trial.function, index).first->second;
    if (chosen < site.index) chosen = index;
  }
  return mapped(by_function, [](const auto& it) { return it.second; });
}

}  // namespace soroprof
