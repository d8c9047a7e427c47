#include "engine/host/diagnostics.h"

#include <utility>

#include "base/crypto.h"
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

// It is empty unless it is the host's own event of that name, since a contract can publish any
// topics. One that holds a value too deep to show is left out too.
std::optional<xdr::Event> event_named(std::string_view name, const Bytes& diagnostic) try {
  if (diagnostic.find(name) == Bytes::npos) return std::nullopt;
  xdr::Event event = xdr::decode<xdr::DiagnosticEvent>(diagnostic).event;
  if (event.type != xdr::EventType::diagnostic || event.topics.empty() ||
      !event.topics[0].is_symbol(name))
    return std::nullopt;
  return event;
} catch (const Malformed&) {
  return std::nullopt;
}

// The host wraps an event's values in a vec, unless there is just one.
std::vector<Value> values_in(xdr::Event event) {
  if (event.data.is(ValueKind::vec)) return std::move(event.data.items);
  return event.data.is(ValueKind::unit) ? std::vector<Value>() : std::vector{event.data};
}

// Removes the message that comes before the values which it is about, and returns it.
Bytes take_words(std::vector<Value>& values) {
  if (values.empty() || !values[0].is(ValueKind::string)) return "";
  Bytes words = std::move(values[0].bytes);
  values.erase(values.begin());
  return words;
}

std::optional<HostMessage> message_in(const Bytes& diagnostic) {
  const auto event = event_named("error", diagnostic);
  if (!event || event->topics.size() != 2 || !event->topics[1].error()) return std::nullopt;
  HostMessage message{*event->topics[1].error(), event->contract.text(), "", values_in(*event)};
  message.words = without_debug_output(escaped_text(take_words(message.values)));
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
  const auto found = std::ranges::find_if(fatal, [&](const auto& it) { return it.says(part); });
  return found == fatal.end() ? nullptr : &*found;
}

HostMessages host_messages(const std::vector<Bytes>& diagnostics) {
  HostMessages messages;
  for (std::size_t position = 0; position < diagnostics.size(); ++position) {
    auto message = message_in(diagnostics[position]);
    if (!message) continue;
    message->position = position;
    if (message->words.starts_with("contract try_call failed") && can_be_caught(message->error)) {
      messages.caught = std::exchange(messages.fatal, {});
    } else {
      messages.fatal.push_back(std::move(*message));
    }
  }
  return messages;
}

std::optional<xdr::Function> call_in(const Bytes& diagnostic) {
  const auto event = event_named("fn_call", diagnostic);
  if (!event || event->topics.size() != 3 || event->topics[1].bytes.size() != hash_size)
    return std::nullopt;
  return xdr::Function{.contract = {AddressKind::contract, event->topics[1].bytes},
                       .name = event->topics[2].bytes,
                       .arguments = values_in(*event)};
}

// No contract is entered twice at once, so its latest call is the one that is open.
std::optional<xdr::Function> call_at(const HostMessage& message,
                                     const std::vector<Bytes>& diagnostics) {
  for (std::size_t position = message.position; position-- > 0;) {
    auto call = call_in(diagnostics[position]);
    if (call && call->contract.text() == message.contract) return call;
  }
  return std::nullopt;
}

std::vector<LoggedLine> logged_lines(const std::vector<Bytes>& diagnostics) {
  constexpr std::size_t most_lines = 100;
  constexpr std::size_t longest_line = 500;
  std::vector<LoggedLine> lines;
  for (auto it = diagnostics.rbegin(); it != diagnostics.rend() && lines.size() < most_lines;
       ++it) {
    const auto event = event_named("log", *it);
    if (!event) continue;
    std::vector<Value> values = values_in(*event);
    const std::string words = printable(trimmed(take_words(values)));
    // The host logs this itself, for each frame that an error ends.
    if (words == "VM call trapped with HostError") continue;
    lines.push_back({event->contract.text(),
                     clipped(trimmed(words + " " + describe_values(values)), longest_line)});
  }
  std::ranges::reverse(lines);
  return lines;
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
