#include "state/sandbox/world.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/host/host_files.h"
#include "engine/host/host_info.h"
#include "engine/host/xdr.h"
#include "state/ledger/networks.h"
#include "state/ledger/settings_layers.h"
#include "state/ledger/wasm_folder.h"
#include "state/sandbox/sandbox.h"

namespace soroprof {
namespace {

EntrySource entries_of(std::map<Bytes, StoredEntry> entries, const std::optional<Path>& wasm_folder,
                       std::uint32_t protocol) {
  return [entries = std::make_shared<std::map<Bytes, StoredEntry>>(std::move(entries)),
          folder = wasm_folder ? std::make_shared<WasmFolder>(*wasm_folder) : nullptr,
          protocol](const Bytes& key) -> std::optional<StoredEntry> {
    if (const auto found = entries->find(key); found != entries->end()) return found->second;
    const auto wasm = folder && xdr::is_code(key) ? folder->find(xdr::hash_in(key)) : std::nullopt;
    if (!wasm) return std::nullopt;
    return StoredEntry{make_code_entry(protocol, *wasm)};
  };
}

}  // namespace

World local_world(const WorldOptions& options) {
  Snapshot snapshot = options.state ? read_snapshot(*options.state) : Snapshot{empty_ledger()};
  World world{.ledger = snapshot.ledger, .network = "local"};
  // A snapshot may hold code that only its own, newer, protocol runs.
  // One that holds settings is of a live network, and those are its own protocol's.
  const bool has_settings = snapshot.entries.contains(setting_keys().front());
  const bool keeps_protocol = (has_settings || snapshot.ledger.protocol > default_protocol) &&
                              has_host(snapshot.ledger.protocol);
  world.ledger.protocol =
      options.protocol.value_or(keeps_protocol ? snapshot.ledger.protocol : default_protocol);
  world.ledger.close_time = options.timestamp.value_or(world.ledger.close_time);
  if (options.state && !options.is_of_a_test) {
    world.notes = snapshot_notes(snapshot.ledger, world.ledger.protocol,
                                 {options.protocol, options.timestamp});
  }

  SettingsLayers layers(mainnet.passphrase);
  // A scenario's clock is the contracts' alone, and does not choose the prices.
  const LedgerInfo priced{.protocol = world.ledger.protocol,
                          .close_time = snapshot.ledger.close_time};
  layers.use_defaults(options.defaults != nullptr
                          ? *options.defaults
                          : default_settings_for(mainnet.passphrase, priced));
  for (const auto& [key, stored] : snapshot.entries) {
    if (xdr::key_type(key) == xdr::EntryType::config_setting) layers.add_entry(stored.entry);
  }
  if (options.settings) layers.add_file(*options.settings);
  world.settings = layers.settings();
  world.default_settings = layers.defaults_used();
  world.notes.insert(world.notes.end(), layers.notes().begin(), layers.notes().end());
  if (const auto lacking = fit_prices(world.settings, world.ledger.protocol); !lacking.empty()) {
    world.notes.push_back(
        fmt::format("The settings have no price for {}, so the host's defaults stand in: {}.",
                    counted(lacking.size(), "cost type", "cost types"), listed(lacking, 3)));
  }
  world.entries =
      entries_of(std::move(snapshot.entries), options.wasm_folder, world.ledger.protocol);
  return world;
}

}  // namespace soroprof
