// Guesses a call's footprint and auth from an earlier call to the same function, because asking
// the recording host takes many times as long as a small call does. Nothing here needs to be right:
// footprint_proof.h decides whether a guess is kept.
#pragma once

#include <memory>
#include <optional>

#include "ledger/sandbox/forking_map.h"
#include "ledger/sandbox/recording_host.h"

namespace soroprof {

class Precedents {
 public:
  // The keys and the unsigned auth of the earlier call, with this one's arguments and source in
  // place of its own, and with its counters moved on. The keys lack the nonces, and are in no
  // order. Only accounts are asked to sign.
  [[nodiscard]] std::optional<Discovery> guess(const Invocation& call) const;

  // One of these follows each call. The second takes it with the footprint that it really has.
  void note_good_guess(const Invocation& call);
  void note_discovery(const Invocation& call);

 private:
  struct Precedent;
  struct Record {
    std::shared_ptr<const Precedent> precedent;
    unsigned discoveries = 0;        // Since the last good guess.
    std::uint64_t good_guesses = 0;  // Since the precedent. Each has moved its counters on by one.
  };

  ForkingMap<Record> records_;  // By contract and function.
};

}  // namespace soroprof
