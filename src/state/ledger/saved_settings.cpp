#include "state/ledger/saved_settings.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr const char* settings_format = "soroprof-settings";
constexpr std::uint32_t settings_version = 1;

}  // namespace

std::string SettingsOrigin::phrase() const {
  return fmt::format("{}'s settings of {}, {} protocol {}", network, date,
                     ledger == 0 ? "for" : fmt::format("from ledger {} on", ledger), protocol);
}

Json saved_settings(const SettingsOrigin& origin, const Json& upgrade_set) {
  return {{"format", settings_format},
          {"version", settings_version},
          {"network", origin.network},
          {"date", origin.date},
          {"protocol", origin.protocol},
          {"ledger", or_null(origin.ledger)},
          {"updated_entry", field(upgrade_set, "updated_entry")}};
}

std::optional<SettingsOrigin> origin_of_settings(const Json& file) {
  if (optional_field(file, "format") != settings_format) return std::nullopt;
  if (to_unsigned(field(file, "version")) != settings_version)
    throw Malformed("it is of a later version than this soroprof reads");
  const Json& ledger = optional_field(file, "ledger");
  return SettingsOrigin{
      printable(string_of(field(file, "network"))), printable(string_of(field(file, "date"))),
      to_unsigned32(field(file, "protocol")), ledger.is_null() ? 0 : to_unsigned32(ledger)};
}

}  // namespace soroprof
