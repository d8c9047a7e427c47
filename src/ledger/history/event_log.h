// The events that the host prints with an error, as a simulation's message and a failed test show.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "model/host_error.h"

namespace soroprof {

struct EventLog {
  std::optional<HostError> error;
  // Each is a DiagnosticEvent, and the oldest comes first. The text does not show the types of
  // numbers, so each is an i128 if it can be.
  std::vector<Bytes> events;
  bool is_cut = false;  // Some event breaks off, and is left out.
};

// The log may be among other text, and its lines may be wrapped. It is empty if there is none.
std::optional<EventLog> read_event_log(std::string_view text);

}  // namespace soroprof
