// The contracts of Stellar's classic assets, whose addresses follow from the assets.
#pragma once

#include "base/json_fwd.h"
#include "engine/host/invocation.h"
#include "model/labels.h"

namespace soroprof {

// `asset` is an Asset, as JSON.
std::string asset_contract(const Json& asset, ByteView network_id);

// Those of the call's contracts that are XLM's, or that of an asset which it has a trustline for.
// This needs only its keys, and so works where their entries are not known.
ContractNames asset_names(const Invocation& call);

}  // namespace soroprof
