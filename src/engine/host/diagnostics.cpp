#include "engine/host/diagnostics.h"

#include "base/json.h"
#include "base/text.h"
#include "engine/host/describe.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

// An error event's data is a message, or a list of a message and the values that it is about.
std::string message_of(const Json& data) {
  const Json items = data.contains("vec") ? data["vec"] : Json::array({data});
  std::vector<std::string> parts;
  for (const Json& item : items) {
    const bool is_message = parts.empty() && item.contains("string");
    parts.push_back(is_message ? printable(string_of(item["string"])) : describe_json_value(item));
  }
  return clipped(joined(parts, ", "), 300);
}

}  // namespace

std::string explain_failure(const Outcome& outcome) {
  std::string first;
  for (const Bytes& event : outcome.diagnostics) {
    try {
      const Json json = xdr::to_json("DiagnosticEvent", event);
      const Json& body = field(field(field(json, "event"), "body"), "v0");
      const Json& topics = field(body, "topics");
      if (topics.size() != 2 || optional_field(topics[0], "symbol") != "error") continue;
      const std::string message = message_of(field(body, "data"));
      // What came before was recovered from.
      if (message.starts_with("contract try_call failed")) first.clear();
      const bool only_passes_it_on = message.starts_with("escalating") ||
                                     message.starts_with("contract ") ||
                                     message.starts_with("failing with");
      if (first.empty() && !only_passes_it_on) first = message;
    } catch (const Malformed&) {
      continue;  // A value that is too deep to show.
    }
  }
  return outcome.error.value().text() + (first.empty() ? "" : " (" + first + ")");
}

bool met_auth_error(const Outcome& outcome) {
  const Bytes topic = "error" + Bytes(3, '\0') + big_endian32(2) +
                      big_endian32(static_cast<std::uint32_t>(ErrorType::auth));
  return (outcome.error && outcome.error->type == ErrorType::auth) ||
         std::ranges::any_of(outcome.diagnostics,
                             [&](const Bytes& event) { return event.find(topic) != Bytes::npos; });
}

}  // namespace soroprof
