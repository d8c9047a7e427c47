// The host's own words for why a call failed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/host/recording.h"
#include "stellar/value.h"

namespace soroprof {

// One of the host's `error` events.
struct HostMessage {
  HostError error;
  std::string contract;  // The one that was running, if any.
  std::string words;     // Printable.
  std::vector<Value> values;

  // The words, and then the values.
  [[nodiscard]] std::string text() const;
  // Whether it says only that an error went on to a caller.
  [[nodiscard]] bool only_passes_it_on() const;
};

struct HostMessages {
  std::vector<HostMessage> fatal;     // From the first error that nothing recovered from.
  std::optional<HostMessage> caught;  // The first message of the last error that was caught.

  // Null if all of them only pass an error on.
  [[nodiscard]] const HostMessage* first() const;
  [[nodiscard]] const HostMessage* saying(std::string_view part) const;
};

// `diagnostics` are the XDR of DiagnosticEvents.
HostMessages host_messages(const std::vector<Bytes>& diagnostics);

// The error, and what the host said when it first met it. Safe to print.
std::string explain_failure(const Outcome& outcome);

// Whether any frame met an auth error, though its caller may have turned that into one of its own.
bool met_auth_error(const Outcome& outcome);

}  // namespace soroprof
