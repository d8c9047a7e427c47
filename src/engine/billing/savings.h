// The fees that a call would save if its entries, events or arguments were laid out differently.
// The host's own fee functions price each change.
#pragma once

#include "engine/host/recording.h"
#include "model/profile.h"

namespace soroprof {

// The call must have succeeded, and `call` must have its declaration.
std::vector<FeeSaving> find_fee_savings(const RawProfile& profile, const Invocation& call,
                                        const Outcome& outcome);

// A call, its outcome, and the bill for just what they use.
struct PricedCall {
  Invocation call;
  Outcome outcome;

  // Without the fee for instructions.
  [[nodiscard]] std::uint64_t fee() const;
  [[nodiscard]] std::map<Resource, std::uint64_t> resources() const;
  // Takes the key out of the footprint, and so out of the transaction.
  void drop(const Bytes& key);
};

TransactionBytes transaction_bytes_of(const Invocation& call);

}  // namespace soroprof
