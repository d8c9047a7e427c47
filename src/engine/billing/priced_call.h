// A call whose footprint, entries and events can be edited, to see what it would then pay.
#pragma once

#include <map>

#include "engine/host/recording.h"
#include "model/resource.h"

namespace soroprof {

// A call, its outcome, and the bill for just what they use.
struct PricedCall {
  Invocation call;
  Outcome outcome;

  // Without the fee for instructions.
  [[nodiscard]] std::uint64_t fee() const;
  [[nodiscard]] std::map<Resource, std::uint64_t> resources() const;
  // The bytes of the persistent entries that were there before the call, apart from code.
  [[nodiscard]] std::uint64_t lasting_bytes() const;

  // Throws Malformed if the outcome has no such key.
  EntryChange& change_of(const Bytes& key);
  // Gives the entry that the call writes another size, both before the call and after it.
  void resize(const Bytes& key, std::uint64_t size);
  void shrink_transaction(std::uint64_t bytes);
  // Takes the key out of the footprint, and so out of the transaction.
  void drop(const Bytes& key);
};

}  // namespace soroprof
