// What a call does, apart from what it costs. Nonces and the hash of the code are no behaviour: any
// new build changes them.
#pragma once

#include <set>

#include "engine/profiler/profiler.h"
#include "model/verdict.h"

namespace soroprof {

inline constexpr std::array behaviour_aspects = {"result", "events", "writes", "auth"};

struct BehaviourChange {
  std::string aspect;   // One of behaviour_aspects.
  std::string subject;  // "event 2", a key, or an address.
  std::string before;   // Empty where there was none.
  std::string after;
};

struct Effect {
  Bytes whole;  // What is compared. The text may be cut.
  std::string subject;
  std::string text;
};
using Effects = std::map<Bytes, Effect>;

struct Behaviour {
  Status status{};
  std::array<Effects, behaviour_aspects.size()> effects;
  // Each request to extend a TTL. Whether it has an effect depends on the TTL that the entry had.
  std::multiset<Bytes> extensions;

  // A factory stores and returns the hash of the code that it deploys.
  void replace_hash(const Bytes& from, const Bytes& to);
};

// It runs the call again on the host, for whole values. The call must have its input.
Behaviour behaviour_of(const ProfiledCall& call);
std::vector<BehaviourChange> behaviour_changes(const Behaviour& before, const Behaviour& after);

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
