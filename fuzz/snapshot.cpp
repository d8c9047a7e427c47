// Snapshots and settings: the two kinds of JSON that describe a ledger.
#include "ledger/view/snapshot.h"

#include "ledger/view/settings_layers.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  if (input.find("updated_entry") != ByteView::npos)
    return SettingsLayers("").add_file(as_file(input));
  read_snapshot(as_file(input));
}
