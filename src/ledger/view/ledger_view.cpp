#include "ledger/view/ledger_view.h"

#include "base/crypto.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/shareable_path.h"
#include "base/text.h"
#include "engine/host/host_info.h"
#include "ledger/view/frozen_keys.h"
#include "ledger/view/networks.h"
#include "ledger/view/settings_layers.h"
#include "ledger/view/snapshot.h"
#include "ledger/view/ttl_assumption.h"
#include "ledger/view/wasm_folder.h"

namespace soroprof {
namespace {

std::uint32_t protocol_for(const Snapshot& snapshot, SnapshotUse use) {
  const std::uint32_t own = snapshot.ledger.protocol;
  // The SDK's own snapshots may be of a protocol from before our hosts.
  if (use == SnapshotUse::transaction) return std::max(own, host_pins().front().protocol);
  // A snapshot keeps its own protocol in two cases. If that is newer than the default, its code may
  // need it. If it holds settings, it is of a live network, and they fit only that protocol.
  const bool has_settings = snapshot.entries.contains(setting_keys().front());
  return (has_settings || own > default_protocol) && has_host(own) ? own : default_protocol;
}

Diagnostics notes_on_snapshot(const LedgerInfo& own, std::uint32_t protocol,
                              const LedgerOptions& options) {
  Diagnostics notes;
  if (!options.protocol && protocol != own.protocol) {
    notes.push_back(diagnostic(
        note::other_protocol, protocol,
        protocol == default_protocol ? "which is the default" : "the oldest that has a host",
        own.protocol));
  } else if (!options.protocol && protocol != default_protocol) {
    notes.push_back(diagnostic(note::snapshot_protocol, protocol, default_protocol));
  }
  if (!options.timestamp && own.close_time == 0) notes.push_back(diagnostic(note::snapshot_time));
  return notes;
}

// A server's reply has only its entries and the number of its ledger.
LedgerInfo ledger_of_reply(std::uint32_t sequence, const LedgerOptions& options, SnapshotUse use) {
  // The other public networks start again long before they have so many ledgers.
  constexpr std::uint32_t only_on_mainnet = 50'000'000;
  if (!options.passphrase && sequence < only_on_mainnet && use == SnapshotUse::transaction)
    throw Error(
        options.state.value().string() + " does not say which network it is from",
        "Name its network with --network, or give its passphrase with --network-passphrase.");
  LedgerInfo ledger = empty_ledger();
  ledger.sequence = sequence;
  ledger.close_time = 0;
  if (options.passphrase) ledger.network_id = sha256(*options.passphrase);
  return ledger;
}

decltype(LedgerView::find) finder_for(const std::shared_ptr<const Snapshot>& snapshot,
                                      const LedgerView& view, const LedgerOptions& options,
                                      bool is_own_network) {
  return [snapshot, is_own_network, ledger = view.ledger,
          ttl = TtlAssumption(view.settings, options.assumed_ttl),
          folder = options.wasm_folder && !is_own_network
                       ? std::make_shared<WasmFolder>(*options.wasm_folder)
                       : nullptr](const Bytes& key) {
    // A sandbox assumes TTLs itself, since its ledger moves on.
    if (const auto found = snapshot->entries.find(key); found != snapshot->entries.end())
      return is_own_network ? ttl.applied(found->second, ledger.sequence) : found->second;
    const auto wasm = folder && xdr::is_code(key) ? folder->find(xdr::hash_in(key)) : std::nullopt;
    LedgerEntry code =
        LedgerEntry::at_rest(key, wasm ? make_code_entry(ledger.protocol, *wasm) : "");
    code.ttl_assumed = code.exists();
    return code;
  };
}

}  // namespace

LedgerInfo empty_ledger(std::uint32_t protocol) {
  constexpr std::uint64_t start_of_2026 = 1'767'225'600;
  return {.protocol = protocol,
          .sequence = 60'000'000,
          .close_time = start_of_2026,
          .base_reserve = 5'000'000,
          .network_id = sha256(mainnet.passphrase)};
}

LedgerView snapshot_view(const LedgerOptions& options, SnapshotUse use) {
  const auto snapshot = std::make_shared<Snapshot>(options.state ? read_snapshot(*options.state)
                                                                 : Snapshot{empty_ledger()});
  const bool is_reply = snapshot->ledger.network_id.empty();
  if (is_reply) snapshot->ledger = ledger_of_reply(snapshot->ledger.sequence, options, use);
  const bool is_own_network = use == SnapshotUse::transaction;
  LedgerView view{.ledger = snapshot->ledger, .network = is_own_network ? "a snapshot" : "local"};
  view.is_snapshot = options.state && use != SnapshotUse::test;
  if (view.is_snapshot) view.risk_ledgers = options.risk_ledgers;
  std::string_view passphrase = mainnet.passphrase;
  for (const KnownNetwork& known : known_networks) {
    if (!is_own_network || sha256(known.passphrase) != view.ledger.network_id) continue;
    passphrase = known.passphrase;
    view.network.append(" of ").append(known.name);
  }
  view.ledger.protocol = options.protocol.value_or(protocol_for(*snapshot, use));
  if (is_reply) {
    view.notes = {
        diagnostic(note::entries_reply, view.ledger.protocol,
                   options.timestamp ? "" : ", and at time 0, which --timestamp changes")};
  } else if (view.is_snapshot) {
    view.notes = notes_on_snapshot(snapshot->ledger, view.ledger.protocol, options);
  }

  SettingsLayers layers(passphrase);
  layers.use_defaults(options.defaults != nullptr ? *options.defaults
                                                  : default_settings_for(passphrase, view.ledger));
  for (const auto& [key, entry] : snapshot->entries) {
    if (xdr::key_type(key) == xdr::EntryType::config_setting) layers.add_entry(entry.entry);
  }
  if (options.settings) layers.add_file(*options.settings);
  view.settings = layers.settings();
  view.default_settings = layers.defaults_used();
  append(view.notes, layers.notes());
  if (const auto lacking = fit_prices(view.settings, view.ledger.protocol); !lacking.empty())
    view.notes.push_back(diagnostic(note::default_prices,
                                    counted(lacking.size(), "cost type", "cost types"),
                                    listed(lacking, 3)));
  // --timestamp is applied last, so that contracts see it but it does not choose the prices.
  view.ledger.close_time = options.timestamp.value_or(view.ledger.close_time);

  view.find = finder_for(snapshot, view, options, is_own_network);
  return view;
}

LedgerView overridden(LedgerView view, const LedgerOptions& options) {
  if (options.settings) {
    SettingsLayers layers(view.settings);
    layers.add_file(*options.settings);
    view.settings = layers.settings();
    append(view.notes, layers.notes());
    if (!view.default_settings.empty())
      view.default_settings += ", where " + shareable_path(*options.settings) + " is silent";
  }
  view.risk_ledgers = options.risk_ledgers;
  view.ledger.protocol = options.protocol.value_or(view.ledger.protocol);
  view.ledger.close_time = options.timestamp.value_or(view.ledger.close_time);
  fit_prices(view.settings, view.ledger.protocol);
  return view;
}

std::string snapshot_text(const LedgerView& view, std::set<Bytes> keys) {
  for (Bytes& key : setting_keys()) keys.insert(std::move(key));
  for (Bytes& key : freeze_setting_keys(view.ledger.protocol)) keys.insert(std::move(key));
  Json entries = Json::array();
  for (const Bytes& key : keys) {
    const LedgerEntry seen = view.find(key);
    if (seen.entry.empty()) continue;
    entries.push_back({{"entry", xdr::to_json("LedgerEntry", seen.entry)},
                       {"live_until", xdr::has_ttl(key) ? Json(seen.live_until) : Json()}});
  }
  const Json snapshot{{"protocol_version", view.ledger.protocol},
                      {"sequence_number", view.ledger.sequence},
                      {"timestamp", view.ledger.close_time},
                      {"network_id", to_hex(view.ledger.network_id)},
                      {"base_reserve", view.ledger.base_reserve},
                      {"min_persistent_entry_ttl", view.settings.min_persistent_ttl},
                      {"min_temp_entry_ttl", view.settings.min_temporary_ttl},
                      {"max_entry_ttl", view.settings.max_ttl},
                      // stellar-cli writes no such field, but the rent depends on it.
                      {"state_size", view.ledger.state_size},
                      {"ledger_entries", std::move(entries)}};
  return to_text(snapshot, 2) + "\n";
}

void save_state(const Path& path, const LedgerView& view, std::set<Bytes> keys) {
  write_output(path, snapshot_text(view, std::move(keys)));
}

CallInput input_in(const LedgerView& view, const std::string& name, Invocation invocation) {
  CallInput input{.invocation = std::move(invocation),
                  .is_from_snapshot = view.is_snapshot,
                  .name = printable(name),
                  .network = view.network,
                  .default_settings = view.default_settings,
                  .notes = view.notes};
  view.require_one_ledger();
  return input;
}

}  // namespace soroprof
