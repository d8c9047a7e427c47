// A live network as its next ledger will find it.
#pragma once

#include <memory>

#include "state/ledger/ledger_view.h"
#include "state/ledger/settings_layers.h"
#include "state/rpc/live_network.h"

namespace soroprof {

struct PresentSettings {
  LedgerInfo ledger;  // The server's latest.
  SettingsLayers layers;
};
PresentSettings present_settings(LiveNetwork& network);

// Entries are fetched as they are asked for, and so some may be of a later ledger than others.
LedgerView present_view(const std::shared_ptr<LiveNetwork>& network);

}  // namespace soroprof
