// A live network as its next ledger will find it.
#pragma once

#include <memory>

#include "ledger/rpc/live_network.h"
#include "ledger/view/ledger_view.h"
#include "ledger/view/settings_layers.h"

namespace soroprof {

struct PresentSettings {
  LedgerInfo ledger;  // The server's latest.
  SettingsLayers layers;
};
PresentSettings present_settings(LiveNetwork& network);

// Entries are fetched as they are asked for, and so some may be of a later ledger than others.
LedgerView present_view(const std::shared_ptr<LiveNetwork>& network);

// Runs `work`, and runs it again if it read a mix of entries that the network never held at once.
// `work` must connect afresh each time. Throws a SystemError if that keeps happening.
void on_one_ledger(const std::function<void()>& work);

}  // namespace soroprof
