#include "analysis/behaviour_changes.h"

#include <algorithm>

#include "engine/host/keys.h"
#include "stellar/xdr.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

// The chain's figures show only whether the old request had an effect. Another threshold may have
// one where that had none.
void add_guessed_ttls(Unknowns& unknowns, const ProfiledCall& call) {
  for (const Guess& guess : call.input.value().guessed) {
    if (!guess.is_of_ttl || xdr::is_code(guess.key)) continue;
    const StorageKey key = storage_key_of(guess.key);
    const auto extends_it = [&](const Frame& frame) {
      return frame.access() == StorageAccess::extend && frame.key == key;
    };
    if (std::ranges::any_of(call.profile.tree.frames(), extends_it))
      unknowns.add(unknown_of(guess));
  }
}

void add_changes(std::vector<BehaviourChange>& changes, const char* aspect, const Effects& before,
                 const Effects& after) {
  for (const auto& [place, old] : before) {
    const auto now = after.find(place);
    if (now == after.end()) {
      changes.push_back({aspect, old.subject, old.text, ""});
    } else if (now->second.whole != old.whole) {
      const char* hidden =
          now->second.text == old.text ? ", different in a part that is not shown" : "";
      changes.push_back({aspect, old.subject, old.text, now->second.text + hidden});
    }
  }
  for (const auto& [place, now] : after) {
    if (!before.contains(place)) changes.push_back({aspect, now.subject, "", now.text});
  }
}

}  // namespace

std::vector<BehaviourChange> behaviour_changes(const Behaviour& before, const Behaviour& after) {
  // A call that fails leaves nothing, and listing each thing that it no longer does says no more.
  std::vector<BehaviourChange> changes;
  for (std::size_t i = 0; i < (before.status == after.status ? behaviour_aspects.size() : 1); ++i)
    add_changes(changes, behaviour_aspects.at(i), before.effects.at(i), after.effects.at(i));
  return changes;
}

BehaviourComparison compare_behaviour(const ProfiledCall& before, const ProfiledCall& after) {
  BehaviourComparison made;
  if (!before.input || !after.input) {
    made.unknowns.add({UnknownKind::left_out, "behaviour",
                       "a trace does not hold its call, so that could not be run",
                       "Give traces that --generate-trace wrote."});
    return made;
  }
  const Behaviour old = behaviour_of(before);
  const Behaviour now = behaviour_of(after);
  made.changes = behaviour_changes(old, now);
  made.unknowns = unknowns_of(after);
  made.unknowns.add_missing(unknowns_of(before));
  if (made.changes->empty() && old.extensions != now.extensions &&
      !after.input->alteration.empty()) {
    add_guessed_ttls(made.unknowns, after);
    if (made.unknowns.empty()) add_guessed_ttls(made.unknowns, before);
  }
  return made;
}

}  // namespace soroprof
