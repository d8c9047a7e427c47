#include "engine/host/diagnostics.h"

#include <utility>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/describe.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The host passes on some errors of its Wasm parser as Rust's debug output.
std::string without_debug_output(const std::string& words) {
  constexpr std::string_view mark = "message: ";
  const std::size_t start = words.find(mark);
  if (start == std::string::npos) return words;
  const std::vector<std::string> parts = split(words.substr(start), '"');
  return parts.size() < 3 ? words : replaced(parts[1], "\\", "");
}

// An error event's data is a message, or a list of a message and the values that it is about.
std::optional<HostMessage> message_in(const Bytes& diagnostic) {
  const Json event = field(xdr::to_json("DiagnosticEvent", diagnostic), "event");
  const Json& body = field(field(event, "body"), "v0");
  const Json& topics = field(body, "topics");
  if (topics.size() != 2 || optional_field(topics[0], "symbol") != "error") return std::nullopt;
  const auto error = xdr::error_in(xdr::from_json("ScVal", topics[1]));
  if (!error) return std::nullopt;
  const Json& contract = optional_field(event, "contract_id");
  HostMessage message{*error, contract.is_string() ? string_of(contract) : ""};
  const Json& data = field(body, "data");
  for (const Json& item : data.contains("vec") ? data["vec"] : Json::array({data})) {
    if (message.words.empty() && message.values.empty() && item.contains("string")) {
      message.words = printable(without_debug_output(string_of(item["string"])));
    } else {
      message.values.push_back(item);
    }
  }
  return message;
}

bool can_be_caught(HostError error) {
  return error != footprint_error && error != budget_exceeded &&
         (error.type == ErrorType::contract || error.code != ErrorCode::internal_error);
}

}  // namespace

std::string HostMessage::text() const {
  std::vector<std::string> parts = mapped(values, describe_json_value);
  if (!words.empty()) parts.insert(parts.begin(), words);
  return clipped(joined(parts, ", "), 300);
}

bool HostMessage::only_passes_it_on() const {
  return words.starts_with("escalating") || words.starts_with("contract call failed") ||
         words.starts_with("contract try_call failed") || words.starts_with("failing with");
}

const HostMessage* HostMessages::first() const {
  const auto found = std::ranges::find(fatal, false, &HostMessage::only_passes_it_on);
  return found == fatal.end() ? nullptr : &*found;
}

const HostMessage* HostMessages::saying(std::string_view part) const {
  const auto found = std::ranges::find_if(fatal, [&](const HostMessage& message) {
    return message.words.find(part) != std::string::npos;
  });
  return found == fatal.end() ? nullptr : &*found;
}

HostMessages host_messages(const std::vector<Bytes>& diagnostics) {
  HostMessages messages;
  for (const Bytes& event : diagnostics) {
    try {
      const auto message = event.find("error") != Bytes::npos ? message_in(event) : std::nullopt;
      if (!message) continue;
      messages.fatal.push_back(*message);
      if (message->words.starts_with("contract try_call failed") && can_be_caught(message->error))
        messages.caught = std::exchange(messages.fatal, {}).front();
    } catch (const Malformed&) {
      continue;  // A value that is too deep to show.
    }
  }
  return messages;
}

std::string explain_failure(const Outcome& outcome) {
  const HostMessages messages = host_messages(outcome.diagnostics);
  const HostMessage* first = messages.first();
  return outcome.error.value().text() + (first == nullptr ? "" : " (" + first->text() + ")");
}

bool met_auth_error(const Outcome& outcome) {
  const Bytes topic = "error" + Bytes(3, '\0') + big_endian32(2) +
                      big_endian32(static_cast<std::uint32_t>(ErrorType::auth));
  return (outcome.error && outcome.error->type == ErrorType::auth) ||
         std::ranges::any_of(outcome.diagnostics,
                             [&](const Bytes& event) { return event.find(topic) != Bytes::npos; });
}

}  // namespace soroprof
