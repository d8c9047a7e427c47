#include "ledger/history/saved_shapes.h"

#include <fmt/core.h>

#include <ctime>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "ledger/history/event_log.h"

namespace soroprof {
namespace {

// Each member is a JSON pointer, or null where the shape has no such part. XDR may be base64 or
// JSON. A server that is asked for JSON also ends the field's name with `Json`, in place of `Xdr`.
struct Shape {
  const char* mark;  // What only this shape has, among those that follow it.
  const char* envelope = nullptr;
  const char* result = nullptr;
  const char* meta = nullptr;
  const char* events = nullptr;
  const char* error = nullptr;
  const char* hash = nullptr;
  const char* ledger = nullptr;
  const char* time = nullptr;
  const char* network = nullptr;
  const char* protocol = nullptr;
  const char* entries = nullptr;
};

constexpr Shape shapes[] = {
    // The reply to getTransaction.
    {.mark = "/envelopeXdr",
     .envelope = "/envelopeXdr",
     .result = "/resultXdr",
     .meta = "/resultMetaXdr",
     .events = "/diagnosticEventsXdr",
     .hash = "/txHash",
     .ledger = "/ledger",
     .time = "/createdAt"},
    // A fixture of Erst's.
    {.mark = "/ledger_sequence",
     .envelope = "/envelope_xdr",
     .meta = "/result_meta_xdr",
     .hash = "/tx_hash",
     .ledger = "/ledger_sequence",
     .time = "/ledger_close_time",
     .network = "/network",
     .protocol = "/protocol_version",
     .entries = "/ledger_entries"},
    // Horizon's transaction, its refusal of one, and its reply to one that is sent without waiting.
    {.mark = "/envelope_xdr",
     .envelope = "/envelope_xdr",
     .result = "/result_xdr",
     .meta = "/result_meta_xdr",
     .hash = "/hash",
     .ledger = "/ledger",
     .time = "/created_at"},
    {.mark = "/extras/envelope_xdr",
     .envelope = "/extras/envelope_xdr",
     .result = "/extras/result_xdr"},
    {.mark = "/error_result_xdr", .result = "/error_result_xdr", .hash = "/hash"},
    // The request of simulateTransaction or sendTransaction.
    {.mark = "/transaction", .envelope = "/transaction"},
    // The reply to sendTransaction, and the request of getTransaction.
    {.mark = "/hash",
     .result = "/errorResultXdr",
     .events = "/diagnosticEventsXdr",
     .hash = "/hash"},
    // The reply to simulateTransaction, which has no events where a server keeps no diagnostics.
    {.mark = "/events", .events = "/events", .error = "/error"},
    {.mark = "/eventsJson", .events = "/eventsJson", .error = "/error"},
    {.mark = "/error", .error = "/error"},
    // An envelope as XDR's JSON, and the JavaScript SDK's assembled transaction.
    {.mark = "/tx/tx", .envelope = ""},
    {.mark = "/tx_fee_bump", .envelope = ""},
    {.mark = "/tx", .envelope = "/tx"},
    // Diagnostic events by themselves.
    {.mark = "/event", .events = ""},
    {.mark = "/0", .events = ""}};

// What servers and clients wrap a shape in. A list must hold just one.
constexpr const char* wrappers[] = {"/result",       "/params",      "/_embedded/records",
                                    "/transactions", "/transaction", "/response/data"};

// Null if it is not there.
const Json* part_at(const Json& json, const char* pointer) {
  if (pointer == nullptr) return nullptr;
  for (const std::string& name : {std::string(pointer), replaced(pointer, "Xdr", "Json")}) {
    const Json::json_pointer place(name);
    if (json.contains(place) && !json[place].is_null()) return &json[place];
  }
  return nullptr;
}

const Json* unwrapped(const Json& json) {
  if (json.is_array() && !json.empty() && json[0].is_object() && !json[0].contains("event")) {
    if (json.size() > 1)
      throw Malformed(fmt::format("it holds {} records, and not one", json.size()));
    return unwrapped(json[0]);
  }
  for (const char* wrapper : wrappers) {
    const Json* inner = part_at(json, wrapper);
    if (inner != nullptr && inner->is_structured()) return unwrapped(*inner);
  }
  return &json;
}

Bytes xdr_of(const Json& part, const char* type) {
  return part.is_string() ? base64_bytes(part) : xdr::from_json(type, part);
}

// Horizon writes a date, and the others write seconds.
std::uint64_t time_of(const Json& part) {
  std::tm time{};
  if (!part.is_string() ||
      ::strptime(string_of(part).c_str(), "%Y-%m-%dT%H:%M:%S", &time) == nullptr)
    return to_unsigned(part);
  return static_cast<std::uint64_t>(::timegm(&time));
}

// A simulation's error has the host's log too, though with fewer types than its events have.
void add_error(HeldTransaction& held, const Json& error) {
  const auto log = error.is_string() ? read_event_log(string_of(error)) : std::nullopt;
  if (!log) throw Malformed("the server answered with the error " + clipped(to_text(error), 200));
  held.error = log->error;
  if (held.parts.diagnostics.empty()) held.parts.diagnostics = log->events;
}

HeldTransaction held_as(const Shape& shape, const Json& json) {
  HeldTransaction held;
  const auto with = [&](const char* pointer, const auto& take) {
    if (const Json* part = part_at(json, pointer)) take(*part);
  };
  TransactionParts& parts = held.parts;
  with(shape.envelope, [&](const Json& it) { parts.envelope = xdr_of(it, "TransactionEnvelope"); });
  with(shape.result, [&](const Json& it) { parts.result = xdr_of(it, "TransactionResult"); });
  with(shape.meta, [&](const Json& it) { parts.meta = xdr_of(it, "TransactionMeta"); });
  with(shape.events, [&](const Json& it) {
    for (const Json& event : it.is_array() ? it : Json::array({it}))
      parts.diagnostics.push_back(xdr_of(event, "DiagnosticEvent"));
  });
  with(shape.error, [&](const Json& it) { add_error(held, it); });
  with(shape.hash, [&](const Json& it) { held.hash = hex_bytes(it); });
  with(shape.ledger, [&](const Json& it) { held.header.sequence = to_unsigned32(it); });
  with(shape.time, [&](const Json& it) { held.header.close_time = time_of(it); });
  with(shape.network, [&](const Json& it) { held.network = string_of(it); });
  with(shape.protocol, [&](const Json& it) { held.header.protocol = to_unsigned32(it); });
  with(shape.entries, [&](const Json& it) {
    for (const Bytes& entry : mapped(it, base64_bytes))
      held.later.entries[xdr::key_of(entry)] = LedgerEntry::at_rest(xdr::key_of(entry), entry);
  });
  return held;
}

}  // namespace

std::optional<HeldTransaction> held_in_json(const Json& file) {
  // Our own files name their format, and Erst's traces have their steps in `states`.
  if (file.contains("format") || file.contains("states")) return std::nullopt;
  const Json& json = *unwrapped(file);
  if (optional_field(json, "status") == "NOT_FOUND")
    throw Malformed("the server did not find the transaction");
  if (json.contains("entries") || json.contains("sequence_number"))
    throw Malformed("it holds ledger entries, which go with --state");
  for (const Shape& shape : shapes) {
    if (part_at(json, shape.mark) != nullptr) return held_as(shape, json);
  }
  if (&json == &file && !json.contains("latestLedger")) return std::nullopt;
  throw Malformed("it has no envelope, hash, result or diagnostics");
}

}  // namespace soroprof
