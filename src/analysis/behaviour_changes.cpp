#include "analysis/behaviour_changes.h"

#include <algorithm>

#include "engine/host/keys.h"
#include "stellar/structures.h"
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

// Whether they could be two values of one Rust type. `()` is also the None of any type.
bool has_same_shape(const Value& one, const Value& other) {
  if (one.is(ValueKind::unit) || other.is(ValueKind::unit)) return true;
  if (one.kind != other.kind) return false;
  if (!one.items.empty() && !other.items.empty())
    return has_same_shape(one.items[0], other.items[0]);
  if (one.entries.empty() || other.entries.empty()) return true;
  if (!one.entries[0].key.is(ValueKind::symbol))
    return has_same_shape(one.entries[0].key, other.entries[0].key) &&
           has_same_shape(one.entries[0].value, other.entries[0].value);
  return std::ranges::equal(
      one.entries, other.entries, [](const MapEntry& left, const MapEntry& right) {
        return left.key == right.key && has_same_shape(left.value, right.value);
      });
}

// Either effect may stand for both, if only one side has it.
BehaviourKind kind_of_change(std::size_t aspect, const Effect& old, const Effect& now) {
  constexpr std::array by_aspect = {BehaviourKind::results, BehaviourKind::events,
                                    BehaviourKind::values, BehaviourKind::auth};
  if (now.kind == EffectKind::ttl) return BehaviourKind::ttls;
  const auto is_value = [](const Effect& it) {
    return it.kind == EffectKind::stored_value && !it.whole.empty();
  };
  const bool has_other_shape =
      is_value(old) && is_value(now) &&
      !has_same_shape(xdr::decode<Value>(old.whole), xdr::decode<Value>(now.whole));
  return has_other_shape ? BehaviourKind::layout : by_aspect.at(aspect);
}

void add_changes(std::vector<BehaviourChange>& changes, std::size_t aspect, const Effects& before,
                 const Effects& after) {
  const auto add = [&](const Effect& old, const Effect& now, std::string was, std::string is) {
    changes.push_back({behaviour_aspects.at(aspect), old.subject, std::move(was), std::move(is),
                       kind_of_change(aspect, old, now), old.key});
  };
  for (const auto& [place, old] : before) {
    const auto now = after.find(place);
    if (now == after.end()) {
      add(old, old, old.text, "");
    } else if (now->second.whole != old.whole) {
      const char* hidden =
          now->second.text == old.text ? ", different in a part that is not shown" : "";
      add(old, now->second, old.text, now->second.text + hidden);
    }
  }
  for (const auto& [place, now] : after) {
    if (!before.contains(place)) add(now, now, "", now.text);
  }
}

std::vector<BehaviourChange> changed_extensions(const Behaviour& before, const Behaviour& after) {
  std::vector<BehaviourChange> changes;
  add_changes(changes, writes_aspect, before.extensions, after.extensions);
  return changes;
}

}  // namespace

std::vector<BehaviourChange> behaviour_changes(const Behaviour& before, const Behaviour& after) {
  // A call that fails leaves nothing, and listing each thing that it no longer does says no more.
  std::vector<BehaviourChange> changes;
  for (std::size_t i = 0; i < (before.status == after.status ? behaviour_aspects.size() : 1); ++i)
    add_changes(changes, i, before.effects.at(i), after.effects.at(i));
  return changes;
}

std::vector<BehaviourChange> lasting_changes(const Behaviour& before, const Behaviour& after) {
  std::vector<BehaviourChange> changes = behaviour_changes(before, after);
  if (before.status != after.status) return changes;
  for (BehaviourChange& request : changed_extensions(before, after)) {
    const auto has_shown = [&](const BehaviourChange& change) {
      return change.kind == BehaviourKind::ttls && change.key == request.key;
    };
    if (std::ranges::none_of(changes, has_shown)) changes.push_back(std::move(request));
  }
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
  if (made.changes->empty() && !changed_extensions(old, now).empty() &&
      !after.input->alteration.empty()) {
    add_guessed_ttls(made.unknowns, after);
    if (made.unknowns.empty()) add_guessed_ttls(made.unknowns, before);
  }
  return made;
}

}  // namespace soroprof
