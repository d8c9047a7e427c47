#include "engine/host/settings.h"

#include <algorithm>

#include "base/json_place.h"
#include "base/lists.h"

namespace soroprof {
namespace {

struct NumberField {
  const char* setting;
  const char* name;  // Null when the setting is a single number.
  std::int64_t Settings::*member;
};

constexpr const char* ledger_cost = "contract_ledger_cost_v0";

constexpr NumberField numbers[] = {
    {"contract_max_size_bytes", nullptr, &Settings::max_code_bytes},
    {"contract_compute_v0", "tx_max_instructions", &Settings::max_instructions},
    {"contract_compute_v0", "fee_rate_per_instructions_increment",
     &Settings::fee_per_10k_instructions},
    {"contract_compute_v0", "tx_memory_limit", &Settings::max_memory},
    {ledger_cost, "tx_max_disk_read_entries", &Settings::max_disk_read_entries},
    {ledger_cost, "tx_max_disk_read_bytes", &Settings::max_disk_read_bytes},
    {ledger_cost, "tx_max_write_ledger_entries", &Settings::max_write_entries},
    {ledger_cost, "tx_max_write_bytes", &Settings::max_write_bytes},
    {ledger_cost, "fee_disk_read_ledger_entry", &Settings::fee_per_disk_read_entry},
    {ledger_cost, "fee_write_ledger_entry", &Settings::fee_per_write_entry},
    {ledger_cost, "fee_disk_read1_kb", &Settings::fee_per_disk_read_kb},
    {ledger_cost, "soroban_state_target_size_bytes", &Settings::rent_state_target_bytes},
    {ledger_cost, "rent_fee1_kb_soroban_state_size_low", &Settings::rent_low},
    {ledger_cost, "rent_fee1_kb_soroban_state_size_high", &Settings::rent_high},
    {ledger_cost, "soroban_state_rent_fee_growth_factor", &Settings::rent_growth_factor},
    {"contract_historical_data_v0", "fee_historical1_kb", &Settings::fee_per_historical_kb},
    {"contract_events_v0", "tx_max_contract_events_size_bytes", &Settings::max_event_bytes},
    {"contract_events_v0", "fee_contract_events1_kb", &Settings::fee_per_event_kb},
    {"contract_bandwidth_v0", "tx_max_size_bytes", &Settings::max_transaction_bytes},
    {"contract_bandwidth_v0", "fee_tx_size1_kb", &Settings::fee_per_transaction_kb},
    {"contract_data_key_size_bytes", nullptr, &Settings::max_key_bytes},
    {"contract_data_entry_size_bytes", nullptr, &Settings::max_entry_bytes},
    {"state_archival", "max_entry_ttl", &Settings::max_ttl},
    {"state_archival", "min_temporary_ttl", &Settings::min_temporary_ttl},
    {"state_archival", "min_persistent_ttl", &Settings::min_persistent_ttl},
    {"state_archival", "persistent_rent_rate_denominator", &Settings::persistent_rent_denominator},
    {"state_archival", "temp_rent_rate_denominator", &Settings::temporary_rent_denominator},
    {"contract_ledger_cost_ext_v0", "tx_max_footprint_entries", &Settings::max_footprint_entries},
    {"contract_ledger_cost_ext_v0", "fee_write1_kb", &Settings::fee_per_write_kb},
};

constexpr std::pair<const char*, PriceTable Settings::*> price_tables[] = {
    {"contract_cost_params_cpu_instructions", &Settings::cpu_prices},
    {"contract_cost_params_memory_bytes", &Settings::memory_prices},
};

std::int64_t not_negative(const Json& number) {
  const std::int64_t value = to_signed(number);
  if (value < 0) throw BadValue("a limit or a price is negative: " + to_text(number), number);
  return value;
}

std::vector<Price> read_prices(const Json& table) {
  if (!table.is_array() || table.empty())
    throw BadValue("a cost table is not a list of prices", table);
  return mapped(table, [&](const Json& row) {
    return Price{not_negative(field(row, "const_term")), not_negative(field(row, "linear_term"))};
  });
}

}  // namespace

const std::vector<std::string>& setting_names() {
  static const auto names = [] {
    std::vector<std::string> list;
    for (const auto& [name, member] : price_tables) list.emplace_back(name);
    for (const NumberField& number : numbers) {
      if (list.back() != number.setting) list.emplace_back(number.setting);
    }
    return list;
  }();
  return names;
}

std::string apply_setting(Settings& settings, const Json& entry) {
  if (!entry.is_object() || entry.size() != 1)
    throw BadValue("a setting must have one name", entry);
  const std::string& name = entry.begin().key();
  const Json& body = entry.front();
  for (const auto& [table, member] : price_tables) {
    if (name == table) settings.*member = read_prices(body);
  }
  for (const NumberField& number : numbers) {
    if (name != number.setting) continue;
    const Json& value = number.name == nullptr ? body : field(body, number.name);
    const bool may_be_negative = number.member == &Settings::rent_low;
    settings.*number.member = may_be_negative ? to_signed(value) : not_negative(value);
  }
  return name;
}

Json settings_to_json(const Settings& settings) {
  Json entries = Json::array();
  for (const auto& [name, member] : price_tables) {
    Json table = mapped(*(settings.*member), [&](const Price& price) {
      return Json{{"const_term", price.constant}, {"linear_term", price.linear}};
    });
    entries.push_back({{name, std::move(table)}});
  }
  for (const NumberField& number : numbers) {
    if (!entries.back().contains(number.setting)) entries.push_back(Json::object());
    Json& body = entries.back()[number.setting];
    (number.name == nullptr ? body : body[number.name]) = settings.*number.member;
  }
  return {{"updated_entry", std::move(entries)}};
}

Settings settings_from_json(const Json& upgrade_set) {
  Settings settings;
  const std::vector<std::string> given =
      mapped(field(upgrade_set, "updated_entry"),
             [&](const Json& entry) { return apply_setting(settings, entry); });
  for (const std::string& name : setting_names()) {
    if (std::ranges::count(given, name) == 0)
      throw Malformed("the setting " + name + " is missing");
  }
  return settings;
}

}  // namespace soroprof
