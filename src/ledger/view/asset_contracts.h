// The contracts of Stellar's classic assets, whose addresses follow from the assets.
#pragma once

#include "engine/host/invocation.h"
#include "model/labels.h"

namespace soroprof {

// Names the call's asset contracts: XLM's, and those of the assets that it has a trustline for.
// This needs only the footprint's keys, so it works even where their entries are unknown.
ContractNames asset_names(const Invocation& call);

}  // namespace soroprof
