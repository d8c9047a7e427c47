// What a call does, apart from what it costs. Nonces and the hash of the code are no behaviour: any
// new build changes them.
#pragma once

#include "engine/profiler/profiler.h"

namespace soroprof {

inline constexpr std::array behaviour_aspects = {"result", "events", "writes", "auth"};
inline constexpr std::size_t writes_aspect = 2;

enum class EffectKind : std::uint8_t { other, stored_value, ttl };

struct Effect {
  Bytes whole;  // What is compared. The text may be cut.
  std::string subject;
  std::string text;
  EffectKind kind{};  // For a stored value, `whole` is its ScVal, or empty if it was deleted.
  StorageKey key;     // Of a write or a TTL.
};
using Effects = std::map<Bytes, Effect>;

struct Behaviour {
  Status status{};
  std::array<Effects, behaviour_aspects.size()> effects;
  // By key, the requests of Wasm to extend its TTL, each once. Whether one has an effect depends on
  // the TTL that the entry had.
  Effects extensions;

  // A factory stores and returns the hash of the code that it deploys.
  void replace_hash(const Bytes& from, const Bytes& to);
  // Makes this stand for one more round of a call. It then shows only whether any of them differs.
  void fold_in(const Behaviour& round);
};

// The call must have its input, and the recording must be of that, with Detail::values.
Behaviour behaviour_of(const ProfiledCall& call, const Recording& recording);
// The same, for which it runs the call again.
Behaviour behaviour_of(const ProfiledCall& call);

}  // namespace soroprof
