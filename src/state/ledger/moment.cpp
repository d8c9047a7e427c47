#include "state/ledger/moment.h"

#include "base/text.h"
#include "engine/host/host_info.h"
#include "state/ledger/settings_layers.h"

namespace soroprof {

void override_moment(Moment& moment, std::optional<std::uint32_t> protocol,
                     const std::optional<Path>& settings) {
  if (settings) {
    SettingsLayers layers(moment.settings);
    layers.add_file(*settings);
    moment.settings = layers.settings();
    moment.notes.insert(moment.notes.end(), layers.notes().begin(), layers.notes().end());
    if (!moment.default_settings.empty()) {
      moment.default_settings += ", where " + printable(settings->string()) + " is silent";
    }
  }
  moment.ledger.protocol = protocol.value_or(moment.ledger.protocol);
  fit_prices(moment.settings, moment.ledger.protocol);
}

}  // namespace soroprof
