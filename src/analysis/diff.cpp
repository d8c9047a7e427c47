#include "analysis/diff.h"

#include "base/text.h"
#include "stellar/contract_spec.h"

namespace soroprof {
namespace {

// What was not run in one of the runs did nothing there.
const Behaviour& round_in(const Aggregate& run, const std::string& name, std::size_t round) {
  static const Behaviour nothing;
  const auto call = run.unmeasured.find(name);
  const bool was_run = call != run.unmeasured.end() && round < call->second.rounds.size();
  return was_run ? call->second.rounds[round] : nothing;
}

std::string round_name(const std::string& name, const UnmeasuredCall& call, std::size_t round) {
  if (call.function == constructor_name) return name;
  return round < UnmeasuredCall::whole_rounds ? name + ", in round " + grouped(round + 1)
                                              : name + ", after round " + grouped(round);
}

}  // namespace

std::vector<BehaviourChange> CallDiff::behaviour() const {
  return lasting_changes(*before->figures->behaviour, *after->figures->behaviour);
}

Diff diff(const Aggregate& before, const Aggregate& after) {
  std::map<std::string_view, const MeasuredCall*> unmatched;
  for (const MeasuredCall& call : before.calls) unmatched.emplace(call.name, &call);
  Diff calls;
  for (const MeasuredCall& call : after.calls) {
    // A call that has been marked since is still the same call.
    auto old = unmatched.extract(call.name);
    if (old.empty()) old = unmatched.extract(call.unmarked_name);
    calls.push_back({old.empty() ? nullptr : old.mapped(), &call});
  }
  for (const auto& [name, call] : unmatched) calls.push_back({call, nullptr});
  return calls;
}

std::vector<UnmeasuredChange> unmeasured_changes(const Aggregate& before, const Aggregate& after) {
  std::map<std::string, const UnmeasuredCall*> longest;
  for (const Aggregate* run : {&before, &after}) {
    for (const auto& [name, call] : run->unmeasured) {
      const UnmeasuredCall*& known = longest[name];
      if (known == nullptr || known->rounds.size() < call.rounds.size()) known = &call;
    }
  }
  std::vector<UnmeasuredChange> found;
  for (const auto& [name, call] : longest) {
    for (std::size_t round = 0; round < call->rounds.size(); ++round) {
      const Behaviour& old = round_in(before, name, round);
      auto changes = lasting_changes(old, round_in(after, name, round));
      if (changes.empty()) continue;
      found.push_back(
          {round_name(name, *call, round), call->function, old.status, std::move(changes)});
      break;
    }
  }
  return found;
}

}  // namespace soroprof
