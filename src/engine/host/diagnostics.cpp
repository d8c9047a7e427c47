#include "engine/host/diagnostics.h"

#include <utility>

#include "base/text.h"
#include "stellar/describe.h"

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
  const xdr::Event event = xdr::decode<xdr::DiagnosticEvent>(diagnostic).event;
  const std::vector<Value>& topics = event.topics;
  if (topics.size() != 2 || !topics[0].is_symbol("error") || !topics[1].error())
    return std::nullopt;
  HostMessage message{*topics[1].error(), event.contract.text()};
  const Value& data = event.data;
  for (const Value& item : data.is(ValueKind::vec) ? data.items : std::vector{data}) {
    if (message.words.empty() && message.values.empty() && item.is(ValueKind::string)) {
      message.words = without_debug_output(escaped_text(item.bytes));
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
  const char* comma = words.empty() || values.empty() ? "" : ", ";
  return clipped(words + comma + describe_values(values), 300);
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
  // The two topics of such an event, without the last word, which is the error's code.
  Bytes topic =
      xdr::encode(Value::of_symbol("error")) + xdr::encode(Value::of_error({ErrorType::auth}));
  topic.resize(topic.size() - 4);
  return (outcome.error && outcome.error->type == ErrorType::auth) ||
         std::ranges::any_of(outcome.diagnostics,
                             [&](const Bytes& event) { return event.find(topic) != Bytes::npos; });
}

}  // namespace soroprof
