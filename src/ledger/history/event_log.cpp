#include "ledger/history/event_log.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Older hosts print a contract's ID in hex.
std::optional<Address> address_in_log(std::string_view word) {
  const auto id = word.size() == 2 * hash_size ? from_hex(word) : std::nullopt;
  return id ? Address{AddressKind::contract, *id} : Address::parse(word);
}

Value value_of_word(std::string_view word) {
  if (word == "Void") return {};
  if (word == "true" || word == "false") return Value::of_bool(word == "true");
  if (const auto error = HostError::parse(word)) return Value::of_error(*error);
  if (const auto address = Address::parse(word)) return Value::of_address(*address);
  if (word.starts_with("Bytes(")) {
    if (const auto bytes = from_hex(word.substr(6, word.size() - 7)))
      return Value::of_bytes(*bytes);
  }
  const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
  constexpr std::size_t digits_of_i128 = 38;
  if (!digits.empty() && digits.size() <= digits_of_i128 &&
      digits.find_first_not_of("0123456789") == std::string_view::npos)
    return Value::of_number(ValueKind::i128, word);
  return {word.size() <= longest_symbol ? ValueKind::symbol : ValueKind::string, Bytes(word)};
}

// Reads what the host's `Display` for an event writes. Each step throws Malformed.
class EventReader {
 public:
  explicit EventReader(std::string_view& rest) : rest_(rest) {}

  // The text must go on from the bracket that closes the event's kind.
  xdr::Event event(xdr::EventType type) {
    xdr::Event event{.type = type};
    if (skip("contract:")) {
      event.contract = address_in_log(word()).value_or(Address());
      expect(",");
    }
    expect("topics:");
    event.topics = value(0).items;
    expect(",");
    expect("data:");
    event.data = value(0);
    if (event.topics.size() == 3 && event.topics[1].is(ValueKind::address) &&
        event.topics[0].is_symbol("fn_call"))
      event.topics[1] = Value::of_bytes(event.topics[1].address().id);
    if (event.contract.kind != AddressKind::contract) event.contract = {};
    return event;
  }

 private:
  bool skip(std::string_view start) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void expect(std::string_view start) {
    if (!skip(start)) throw Malformed("an event breaks off");
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // A word may have brackets, with a comma in them: `Error(Contract, #2)`.
  std::string_view word() {
    std::size_t end = rest_.find_first_of("(,:]} \r\n");
    if (end != std::string_view::npos && rest_[end] == '(') {
      end = rest_.find(')', end);
      end = rest_.find_first_not_of(')', end);
    }
    return take(end);
  }

  // The host does not escape a quote, so a string ends at one that some delimiter follows.
  Value string() {
    for (std::size_t end = rest_.find('"'); end != std::string_view::npos;
         end = rest_.find('"', end + 1)) {
      const std::string_view next = rest_.substr(end + 1, 1);
      if (!next.empty() && next.find_first_of(",:]}\r\n") != 0) continue;
      return {ValueKind::string, Bytes(take(end + 1).substr(0, end))};
    }
    rest_ = {};
    throw Malformed("a string has no end");
  }

  Value value(std::size_t depth) {
    constexpr std::size_t deepest = 100;
    if (depth > deepest) throw Malformed("a value is too deep");
    if (skip("\"")) return string();
    const bool is_vec = skip("[");
    if (!is_vec && !skip("{")) return value_of_word(word());
    Value list{is_vec ? ValueKind::vec : ValueKind::map};
    for (bool is_first = true; !skip(is_vec ? "]" : "}"); is_first = false) {
      if (!is_first) expect(",");
      Value item = value(depth + 1);
      if (is_vec) {
        list.items.push_back(std::move(item));
        continue;
      }
      expect(":");
      list.entries.push_back({std::move(item), value(depth + 1)});
    }
    return list;
  }

  std::string_view& rest_;
};

// The first that comes before the events, as in "HostError: Error(Contract, #2)".
std::optional<HostError> heading_error(std::string_view text) {
  text = text.substr(0, text.find("topics:"));
  for (std::size_t start = text.find("Error("); start != std::string_view::npos;
       start = text.find("Error(", start + 1)) {
    const std::string_view rest = text.substr(start, 64);
    if (const auto error = HostError::parse(rest.substr(0, rest.find(')') + 1))) return error;
  }
  return std::nullopt;
}

}  // namespace

std::optional<EventLog> read_event_log(std::string_view text) {
  // A log that was copied out of JSON, or out of a console, still has its escapes.
  const bool is_escaped = text.find("first):\\n") != std::string_view::npos;
  // One that was copied from a web page may have spaces that do not break.
  std::string plain = replaced(text, "\u00a0", " ");
  if (is_escaped) plain = replaced(replaced(plain, "\\n", "\n"), "\\\"", "\"");
  EventLog log{heading_error(plain)};
  std::string_view rest = plain;
  for (std::size_t at = rest.find(" Event"); at != std::string_view::npos;
       at = rest.find(" Event")) {
    const bool is_diagnostic = rest.substr(0, at).ends_with("Diagnostic");
    rest.remove_prefix(at + 6);
    if (!rest.starts_with("]") && !rest.starts_with(" (not emitted)]")) continue;
    rest.remove_prefix(rest.find(']') + 1);
    try {
      const auto type = is_diagnostic ? xdr::EventType::diagnostic : xdr::EventType::contract;
      log.events.push_back(xdr::encode(xdr::DiagnosticEvent{false, EventReader(rest).event(type)}));
    } catch (const Malformed&) {
      log.is_cut = true;
    }
  }
  std::ranges::reverse(log.events);
  return log.error || !log.events.empty() ? std::optional(std::move(log)) : std::nullopt;
}

}  // namespace soroprof
