// How two runs of a call differ in what they do.
#pragma once

#include "model/verdict.h"
#include "workload/behaviour.h"

namespace soroprof {

// What differs, in the words of a report's first sentence. See analysis/storage_layouts.h.
enum class BehaviourKind : std::uint8_t { functions, results, events, auth, ttls, values, layout };
inline constexpr std::array behaviour_kind_names = {"functions", "results", "events", "auth",
                                                    "ttls",      "values",  "layout"};

struct BehaviourChange {
  std::string aspect;   // One of behaviour_aspects.
  std::string subject;  // "event 2", a key, or an address.
  std::string before;   // Empty where there was none.
  std::string after;
  BehaviourKind kind{};
  StorageKey key;  // Of a write or a TTL.
};

std::vector<BehaviourChange> behaviour_changes(const Behaviour& before, const Behaviour& after);
// The same, and also each request to extend a TTL that differs but had no effect. A workload's
// entries are young, and the difference would show once they are older.
std::vector<BehaviourChange> lasting_changes(const Behaviour& before, const Behaviour& after);

struct BehaviourComparison {
  std::optional<std::vector<BehaviourChange>> changes;  // Nothing if a trace lacks its call.
  Unknowns unknowns;

  // A change that was seen on a guess may be the guess's doing, so it does not settle the verdict.
  [[nodiscard]] Verdict verdict() const {
    return unknowns.verdict(!unknowns.are_open() && changes && !changes->empty());
  }
  // Accepting an unknown lets a check pass, but does not make the behaviour known.
  [[nodiscard]] std::optional<bool> is_same() const {
    return changes && unknowns.empty() ? std::optional(changes->empty()) : std::nullopt;
  }
};

BehaviourComparison compare_behaviour(const ProfiledCall& before, const ProfiledCall& after);

}  // namespace soroprof
