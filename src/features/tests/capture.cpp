#include "features/tests/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

constexpr std::uint32_t contract_address = 1;

void add_event(Capture& capture, const Bytes& bytes, std::vector<std::size_t>& open) {
  const Json json = xdr::to_json("DiagnosticEvent", bytes);
  const Json& event = field(json, "event");
  if (field(event, event.contains("type") ? "type" : "type_") != "diagnostic") {
    if (field(json, "in_successful_contract_call") == true)
      capture.events.push_back(bytes.substr(4));
    return;
  }
  const Json& body = field(field(event, "body"), "v0");
  const Json& topics = field(body, "topics");
  const Json kind = topics.empty() ? Json() : optional_field(topics[0], "symbol");
  if (kind == "fn_call") {
    const Bytes address = big_endian32(contract_address) + hex_bytes(field(topics.at(1), "bytes"));
    open.push_back(capture.calls.size());
    capture.calls.push_back({string_of(xdr::to_json("ScAddress", address)),
                             string_of(field(topics.at(2), "symbol")),
                             xdr::from_json("ScVal", field(body, "data"))});
  }
  // A call that fails logs no return.
  for (bool found = kind != "fn_return"; !found && !open.empty(); open.pop_back()) {
    SeenCall& call = capture.calls[open.back()];
    found = field(event, "contract_id") == call.contract &&
            field(topics.at(1), "symbol") == call.function;
    if (found) call.result = xdr::from_json("ScVal", field(body, "data"));
  }
}

Capture parse_capture(const Path& file) {
  Capture capture{.ledger = Path(file).replace_extension(".json")};
  const std::vector<std::string> lines = split(trimmed(read_text(file)), '\n');
  if (lines.empty() || lines[0] != "soroprof-capture 1")
    throw Malformed("it is from another version of the crate");
  std::vector<std::size_t> open;
  for (const std::string& line : lines) {
    const std::string key = line.substr(0, line.find(' '));
    const std::string rest = line.substr(std::min(line.size(), key.size() + 1));
    if (key == "name") capture.name = printable(rest);
    if (key == "test") capture.test = printable(rest);
    if (key == "package") capture.package = rest;
    if (key == "calls") capture.top_level_calls = to_unsigned(rest);
    if (key == "contract")
      capture.packages[rest.substr(0, rest.find(' '))] =
          rest.find(' ') == std::string::npos ? "" : rest.substr(rest.find(' ') + 1);
    if (key == "event") add_event(capture, base64_bytes(rest), open);
  }
  // Otherwise the events are those of whatever the test called before.
  if (capture.top_level_calls == 0) capture.calls.clear();
  return capture;
}

void make_names_distinct(std::vector<Capture>& captures) {
  std::map<std::string, std::size_t> uses;
  for (const Capture& capture : captures) ++uses[capture.name];
  std::map<std::string, std::size_t> repeats;
  for (Capture& capture : captures) {
    if (uses[capture.name] == 1) continue;
    capture.name =
        fmt::format("{} in {}::{}", capture.name, printable(capture.package), capture.test);
    if (const std::size_t number = ++repeats[capture.name]; number > 1)
      capture.name += fmt::format(" #{}", number);
  }
}

}  // namespace

std::optional<std::vector<Bytes>> SeenCall::arguments(std::size_t count) const {
  if (count == 1) return std::vector{packed_arguments};
  const Json packed = xdr::to_json("ScVal", packed_arguments);
  if (packed != "void" && !packed.contains("vec")) return std::nullopt;
  const std::vector<Bytes> values = mapped(optional_field(packed, "vec"), [&](const Json& item) {
    return xdr::from_json("ScVal", item);
  });
  return values.size() == count ? std::optional(values) : std::nullopt;
}

std::vector<std::size_t> SeenCall::possible_counts() const {
  const Json packed = xdr::to_json("ScVal", packed_arguments);
  const Json& items = optional_field(packed, "vec");
  if (packed == "void" || (items.is_array() && items.empty())) return {0, 1};
  if (items.size() < 2) return {1};
  // An enum's value is a list that starts with its case's name.
  return items[0].contains("symbol") ? std::vector<std::size_t>{1, items.size()}
                                     : std::vector<std::size_t>{items.size(), 1};
}

std::vector<Capture> read_captures(const Path& folder) {
  std::vector<Capture> captures;
  for (const Path& file : files_under(folder)) {
    if (file.extension() != ".call") continue;
    captures.push_back(decoding([&] { return parse_capture(file); },
                                [](const std::string& reason) {
                                  return Error(
                                      "a captured call cannot be read: " + reason,
                                      "Use the soroprof crate that came with this soroprof.");
                                }));
  }
  std::ranges::stable_sort(
      captures, {}, [](const Capture& capture) { return std::tie(capture.package, capture.test); });
  make_names_distinct(captures);
  return captures;
}

}  // namespace soroprof
