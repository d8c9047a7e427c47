#include "state/ledger/saved_state.h"

#include <memory>

#include "base/crypto.h"
#include "base/json.h"
#include "engine/host/host_files.h"
#include "engine/host/host_info.h"
#include "engine/host/xdr.h"
#include "state/ledger/networks.h"
#include "state/ledger/settings_layers.h"
#include "state/ledger/snapshot.h"
#include "state/ledger/ttl_assumption.h"

namespace soroprof {

Moment moment_in_snapshot(const Path& path, const SnapshotChoices& choices,
                          const std::optional<Path>& settings) {
  const auto snapshot = std::make_shared<const Snapshot>(read_snapshot(path));
  Moment moment{.ledger = snapshot->ledger, .network = "a snapshot"};
  std::string_view passphrase;
  for (const KnownNetwork& known : known_networks) {
    if (sha256(known.passphrase) != moment.ledger.network_id) continue;
    passphrase = known.passphrase;
    moment.network.append(" of ").append(known.name);
  }
  // The SDK's own snapshots may be of a protocol from before our hosts.
  moment.ledger.protocol =
      choices.protocol.value_or(std::max(moment.ledger.protocol, host_pins().front().protocol));
  moment.ledger.close_time = choices.timestamp.value_or(moment.ledger.close_time);
  SettingsLayers layers(passphrase);
  layers.use_defaults_for(moment.ledger);
  for (const auto& [key, stored] : snapshot->entries) {
    if (xdr::key_type(key) == xdr::EntryType::config_setting) layers.add_entry(stored.entry);
  }
  if (settings) layers.add_file(*settings);
  moment.settings = layers.settings();
  moment.default_settings = layers.defaults_used();
  moment.notes = snapshot_notes(snapshot->ledger, moment.ledger.protocol, choices);
  moment.notes.insert(moment.notes.end(), layers.notes().begin(), layers.notes().end());
  fit_prices(moment.settings, moment.ledger.protocol);
  moment.find = [snapshot, sequence = moment.ledger.sequence,
                 assumption =
                     TtlAssumption(moment.settings, choices.assumed_ttl)](const Bytes& key) {
    const auto found = snapshot->entries.find(key);
    if (found == snapshot->entries.end()) return SeenEntry{};
    const StoredEntry& stored = found->second;
    if (stored.live_until || !xdr::has_ttl(key))
      return SeenEntry{stored.entry, stored.live_until.value_or(0)};
    return SeenEntry{.entry = stored.entry,
                     .live_until = assumption.live_until(key, sequence),
                     .ttl_assumed = true};
  };
  return moment;
}

void save_state(const Path& path, const Moment& moment, std::set<Bytes> keys) {
  for (Bytes& key : setting_keys()) keys.insert(std::move(key));
  Json entries = Json::array();
  for (const Bytes& key : keys) {
    const SeenEntry seen = moment.find(key);
    if (seen.entry.empty()) continue;
    entries.push_back({{"entry", xdr::to_json("LedgerEntry", seen.entry)},
                       {"live_until", xdr::has_ttl(key) ? Json(seen.live_until) : Json()}});
  }
  const Json snapshot{{"protocol_version", moment.ledger.protocol},
                      {"sequence_number", moment.ledger.sequence},
                      {"timestamp", moment.ledger.close_time},
                      {"network_id", to_hex(moment.ledger.network_id)},
                      {"base_reserve", moment.ledger.base_reserve},
                      {"min_persistent_entry_ttl", moment.settings.min_persistent_ttl},
                      {"min_temp_entry_ttl", moment.settings.min_temporary_ttl},
                      {"max_entry_ttl", moment.settings.max_ttl},
                      // Ours alone: it sets the rent.
                      {"state_size", moment.ledger.state_size},
                      {"ledger_entries", std::move(entries)}};
  write_file(path, to_text(snapshot, 2) + "\n");
}

}  // namespace soroprof
