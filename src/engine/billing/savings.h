// The fees that a call would save if its entries, events or arguments were laid out differently.
// The host's own fee functions price each change.
#pragma once

#include "engine/host/recording.h"
#include "model/profile.h"

namespace soroprof {

// The call must have succeeded, and `call` must have its declaration. The profile's evidence must
// have its instances. Throws Malformed for a value that is too deep to look into.
std::vector<FeeSaving> find_fee_savings(const RawProfile& profile, const Invocation& call,
                                        const Outcome& outcome);

TransactionBytes transaction_bytes_of(const Invocation& call);

}  // namespace soroprof
