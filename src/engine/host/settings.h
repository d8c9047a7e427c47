// The network's settings that a call's cost, limits and fee depend on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "engine/host/shared.h"

namespace soroprof {

// Host modules read and write these as they are, so they must match `Price` in their ffi.rs.
struct Price {
  std::int64_t constant = 0;
  std::int64_t linear = 0;  // In 128ths, for each unit of input.

  [[nodiscard]] std::uint64_t of(std::uint64_t input) const {
    return static_cast<std::uint64_t>(constant) + static_cast<std::uint64_t>(linear) * input / 128;
  }
  bool operator==(const Price&) const = default;
};

using PriceTable = Shared<std::vector<Price>>;  // By cost type.

struct Settings {
  PriceTable cpu_prices;
  PriceTable memory_prices;

  // Limits for one transaction.
  std::int64_t max_instructions = 0;
  std::int64_t max_memory = 0;
  std::int64_t max_footprint_entries = 0;
  std::int64_t max_disk_read_entries = 0;
  std::int64_t max_disk_read_bytes = 0;
  std::int64_t max_write_entries = 0;
  std::int64_t max_write_bytes = 0;
  std::int64_t max_event_bytes = 0;
  std::int64_t max_transaction_bytes = 0;
  std::int64_t max_key_bytes = 0;
  std::int64_t max_entry_bytes = 0;
  std::int64_t max_code_bytes = 0;

  // In ledgers.
  std::int64_t max_ttl = 0;
  std::int64_t min_temporary_ttl = 0;
  std::int64_t min_persistent_ttl = 0;

  // In stroops.
  std::int64_t fee_per_10k_instructions = 0;
  std::int64_t fee_per_disk_read_entry = 0;
  std::int64_t fee_per_write_entry = 0;
  std::int64_t fee_per_disk_read_kb = 0;
  std::int64_t fee_per_write_kb = 0;
  std::int64_t fee_per_historical_kb = 0;
  std::int64_t fee_per_event_kb = 0;
  std::int64_t fee_per_transaction_kb = 0;

  std::int64_t rent_state_target_bytes = 0;
  std::int64_t rent_low = 0;
  std::int64_t rent_high = 0;
  std::int64_t rent_growth_factor = 0;
  std::int64_t persistent_rent_denominator = 0;
  std::int64_t temporary_rent_denominator = 0;

  // The most that a transaction can declare.
  [[nodiscard]] std::uint32_t cpu_limit() const {
    return static_cast<std::uint32_t>(std::min<std::int64_t>(max_instructions, UINT32_MAX));
  }
  bool operator==(const Settings&) const = default;
};

// The names of the ConfigSettingEntry kinds that Settings is made of.
const std::vector<std::string>& setting_names();

// Takes in one ConfigSettingEntry as JSON, and returns its name. Throws Malformed.
std::string apply_setting(Settings& settings, const Json& entry);

// As a ConfigUpgradeSet, with just the fields that Settings has.
Json settings_to_json(const Settings& settings);
Settings settings_from_json(const Json& upgrade_set);

}  // namespace soroprof
