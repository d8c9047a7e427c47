// Something that a reader must know before trusting a profile. Reports call these notes.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace soroprof {

// diagnostic.cpp has the sentence for each. A `saved` one was read from a file, which keeps only
// that.
enum class DiagnosticKind : std::uint8_t {
  saved,
  saved_settings,
  default_prices,
  protocol_default_prices,
  other_protocol,
  snapshot_protocol,
  snapshot_time,
  mixed_ledgers,
  other_network,
  search_ended,
  no_check_auth,
  contract_auth_stand_in,
  account_auth_stand_in,
  unknown_ttls,
  fee_differs,
  stopped_before_host,
  not_reproduced,
  kept_code,
  native_mock,
  ambiguous_build,
  result_differs_from_test,
  events_differ_from_test,
  several_calls,
  calls_not_shown,
  no_costs,
  generated_traffic
};

struct Diagnostic {
  DiagnosticKind kind = DiagnosticKind::saved;
  std::vector<std::string> arguments;

  // It is printable, whatever the arguments hold.
  [[nodiscard]] std::string text() const;
  bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

Diagnostic diagnostic(DiagnosticKind kind, const auto&... arguments) {
  return {kind, {fmt::to_string(arguments)...}};
}

std::vector<std::string> texts_of(const Diagnostics& diagnostics);
Diagnostics saved_diagnostics(const std::vector<std::string>& texts);

}  // namespace soroprof
