#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/host/host_files.h"
#include "engine/host/host_info.h"
#include "tools/settings/settings.h"

namespace soroprof {
namespace {

using SettingRows = std::initializer_list<std::pair<const char*, std::int64_t>>;

std::string figure_of(std::int64_t value) {
  return value < 0 ? signed_grouped(value) : grouped(static_cast<std::uint64_t>(value));
}

Table settings_section(std::string_view title, SettingRows rows) {
  Table table{fmt::format("{}:", title), "rl"};
  for (const auto& [label, value] : rows) table.add({figure_of(value), label});
  return table;
}

Table prices_section(const Settings& settings, const std::vector<std::string>& cost_types) {
  Table table{"The price of each charge, and of every 128 units of its input:",
              "lrrrr",
              {"Cost type", "CPU", "and per 128", "Memory", "and per 128"}};
  for (std::size_t i = 0; i < std::min(settings.cpu_prices.size(), settings.memory_prices.size());
       ++i) {
    const Price& cpu = settings.cpu_prices[i];
    const Price& memory = settings.memory_prices[i];
    table.add({i < cost_types.size() ? cost_types[i] : fmt::format("type {}", i),
               figure_of(cpu.constant), figure_of(cpu.linear), figure_of(memory.constant),
               figure_of(memory.linear)});
  }
  return table;
}

}  // namespace

Document settings_report(const ShownSettings& shown) {
  const Settings& settings = shown.settings;
  // Cost types keep their numbers, so the default host names those of every earlier one.
  const bool is_later = shown.origin.protocol > default_protocol && has_host(shown.origin.protocol);
  const auto& cost_types =
      host_info(is_later ? shown.origin.protocol : default_protocol).cost_types;
  Document report;
  report.paragraph(split(shown.heading, '\n'));
  report.add(
      settings_section("Fees, in stroops",
                       {{"for 10,000 instructions", settings.fee_per_10k_instructions},
                        {"for an entry read from disk", settings.fee_per_disk_read_entry},
                        {"for a KB read from disk", settings.fee_per_disk_read_kb},
                        {"for an entry written", settings.fee_per_write_entry},
                        {"for a KB written", settings.fee_per_write_kb},
                        {"for a KB of events and result", settings.fee_per_event_kb},
                        {"for a KB of transaction, in bandwidth", settings.fee_per_transaction_kb},
                        {"for a KB of transaction, in history", settings.fee_per_historical_kb}}));
  report.add(settings_section("Limits of one transaction",
                              {{"instructions", settings.max_instructions},
                               {"bytes of memory", settings.max_memory},
                               {"keys in its footprint", settings.max_footprint_entries},
                               {"entries read from disk", settings.max_disk_read_entries},
                               {"bytes read from disk", settings.max_disk_read_bytes},
                               {"entries written", settings.max_write_entries},
                               {"bytes written", settings.max_write_bytes},
                               {"bytes of events and result", settings.max_event_bytes},
                               {"bytes of transaction", settings.max_transaction_bytes},
                               {"bytes in a key", settings.max_key_bytes},
                               {"bytes in an entry", settings.max_entry_bytes},
                               {"bytes of code", settings.max_code_bytes}}));
  report.add(settings_section("Lifetimes, in ledgers",
                              {{"for a new temporary entry", settings.min_temporary_ttl},
                               {"for a new persistent entry", settings.min_persistent_ttl},
                               {"at most", settings.max_ttl}}));
  report.add(settings_section(
      "Rent", {{"bytes of state that the network aims for", settings.rent_state_target_bytes},
               {"stroops for a KB at no state, but never under 1,000", settings.rent_low},
               {"stroops for a KB at that size", settings.rent_high},
               {"times as steep past that size", settings.rent_growth_factor},
               {"ledgers that this buys a persistent entry", settings.persistent_rent_denominator},
               {"ledgers that this buys a temporary entry", settings.temporary_rent_denominator}}));
  report.add(prices_section(settings, cost_types));
  return report;
}

}  // namespace soroprof
