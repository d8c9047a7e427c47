#include "ledger/view/settings_names.h"

#include <fmt/core.h>

#include <set>

#include "base/json_place.h"
#include "base/lists.h"
#include "base/text.h"
#include "ledger/view/networks.h"
#include "ledger/view/settings_layers.h"

namespace soroprof {
namespace {

// The fields of the XDR that bear on no single transaction, and so are not in Settings.
const std::multimap<std::string, std::string>& unread_fields() {
  static const std::multimap<std::string, std::string> fields{
      {"contract_compute_v0", "ledger_max_instructions"},
      {"contract_ledger_cost_v0", "ledger_max_disk_read_entries"},
      {"contract_ledger_cost_v0", "ledger_max_disk_read_bytes"},
      {"contract_ledger_cost_v0", "ledger_max_write_ledger_entries"},
      {"contract_ledger_cost_v0", "ledger_max_write_bytes"},
      {"contract_bandwidth_v0", "ledger_max_txs_size_bytes"},
      {"state_archival", "max_entries_to_archive"},
      {"state_archival", "live_soroban_state_size_window_sample_size"},
      {"state_archival", "live_soroban_state_size_window_sample_period"},
      {"state_archival", "eviction_scan_size"},
      {"state_archival", "starting_eviction_scan_level"}};
  return fields;
}

void allow_only_fields(const Json& object, const std::vector<std::string>& allowed,
                       const std::string& what) {
  if (!object.is_object()) return;
  for (const auto& [name, value] : object.items()) {
    if (std::ranges::count(allowed, name) > 0) continue;
    throw BadValue(fmt::format("{} has no field '{}', and takes {}", what, clipped(name, 60),
                               joined(allowed, ", ")),
                   value);
  }
}

// `model` is the same setting as settings_to_json writes it.
void check_fields(const std::string& name, const Json& body, const Json& model) {
  if (model.is_array() && body.is_array()) {
    for (const Json& price : body)
      allow_only_fields(price, {"ext", "const_term", "linear_term"}, "a price");
  }
  if (!model.is_object()) return;
  auto allowed = mapped(model.items(), [](const auto& item) { return item.key(); });
  for (const auto& [setting, unread] : unread_fields()) {
    if (setting == name) allowed.push_back(unread);
  }
  allow_only_fields(body, allowed, name);
}

bool is_setting_name(const std::string& name) {
  try {
    return !setting_key(name).empty();
  } catch (const Malformed&) {
    return false;
  }
}

}  // namespace

void require_known_names(const Json& file) {
  allow_only_fields(
      file,
      {"updated_entry", "format", "version", "network", "date", "protocol", "ledger", "$schema"},
      "a settings file");
  const Json models = settings_to_json(default_settings(mainnet.passphrase).back().settings);
  std::set<std::string> given;
  for (const Json& entry : field(file, "updated_entry")) {
    if (!entry.is_object()) continue;
    for (const auto& [name, body] : entry.items()) {
      if (!is_setting_name(name)) {
        throw BadValue(fmt::format("there is no setting '{}'; those that bear on a call are {}",
                                   clipped(name, 60), joined(setting_names(), ", ")),
                       body);
      }
      if (!given.insert(name).second) throw BadValue(name + " is given twice", body);
      for (const Json& model : field(models, "updated_entry")) {
        if (model.contains(name)) check_fields(name, body, model[name]);
      }
    }
  }
}

}  // namespace soroprof
