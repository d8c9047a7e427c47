// The contracts of Stellar's classic assets, whose addresses follow from the assets.
#pragma once

#include "base/json_fwd.h"
#include "engine/host/invocation.h"
#include "model/labels.h"

namespace soroprof {

// `asset` is an Asset, as JSON.
std::string asset_contract(const Json& asset, ByteView network_id);

// Names the call's asset contracts: XLM's, and those of the assets that it has a trustline for.
// This needs only the footprint's keys, so it works even where their entries are unknown.
ContractNames asset_names(const Invocation& call);

}  // namespace soroprof
