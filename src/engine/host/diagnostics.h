// The host's own words for why a call failed, and what contracts logged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/host/recording.h"
#include "model/cause.h"
#include "stellar/structures.h"

namespace soroprof {

// One of the host's `error` events.
struct HostMessage {
  HostError error;
  std::string contract;  // The one that was running, if any.
  std::string words;     // Printable.
  std::vector<Value> values;
  std::size_t position = 0;  // Among the diagnostics.

  [[nodiscard]] bool says(std::string_view part) const {
    return words.find(part) != std::string::npos;
  }
  // The words, and then the values.
  [[nodiscard]] std::string text() const;
  // Whether it says only that an error went on to a caller.
  [[nodiscard]] bool only_passes_it_on() const;
};

struct HostMessages {
  std::vector<HostMessage> fatal;   // From the first error that nothing recovered from.
  std::vector<HostMessage> caught;  // Those of the last error that was caught.

  // Null if all of them only pass an error on.
  [[nodiscard]] const HostMessage* first() const;
  [[nodiscard]] const HostMessage* saying(std::string_view part) const;
};

// `diagnostics` are the XDR of DiagnosticEvents.
HostMessages host_messages(const std::vector<Bytes>& diagnostics);
// The call that a `fn_call` event announces, if it is one.
std::optional<xdr::Function> call_in(const Bytes& diagnostic);
// The call in which the host gave that message, if the diagnostics show it.
std::optional<xdr::Function> call_at(const HostMessage& message,
                                     const std::vector<Bytes>& diagnostics);
// The last lines that contracts logged, in order.
std::vector<LoggedLine> logged_lines(const std::vector<Bytes>& diagnostics);

// The error, and what the host said when it first met it. Safe to print.
std::string explain_failure(const Outcome& outcome);

// Whether any frame met an auth error, though its caller may have turned that into one of its own.
bool met_auth_error(const Outcome& outcome);

}  // namespace soroprof
