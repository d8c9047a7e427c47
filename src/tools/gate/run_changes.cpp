#include "tools/gate/run_changes.h"

namespace soroprof {

void RunChanges::add(const ProfiledCall& call) {
  if (call.profile.run.fidelity != Fidelity::incomplete)
    calls_.push_back(measure_call(call.profile.run.name, call, profile_of(call)));
}

BenchReport RunChanges::conclude() {
  Baseline latest = baseline_of(calls_);
  BenchReport report{.against = "the previous run",
                     .calls = judge_calls(std::move(calls_), earlier_, 0)};
  earlier_ = std::move(latest);
  return report;
}

}  // namespace soroprof
