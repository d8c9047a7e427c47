#include "engine/profiler/calls_of_trace.h"

#include <algorithm>

#include "base/json.h"
#include "engine/host/key_names.h"
#include "engine/host/xdr.h"
#include "engine/replay/replay.h"
#include "query/functions.h"

namespace soroprof {
namespace {

void add_value(StoredValues& values, const std::string& contract, const std::string& key,
               const Json& value) {
  const auto [place, added] = values.try_emplace({contract, key}, describe_json_value(value));
  if (!added) place->second = "one of several values, whose keys read the same";
}

void add_entry(StoredValues& values, const FootprintEntry& stored, const KeyNames& keys) {
  const auto [contract, key] = keys.of(stored.key);
  const Json entry = xdr::to_json("LedgerEntry", stored.entry);
  const Json& value = field(field(field(entry, "data"), "contract_data"), "val");
  if (!xdr::is_instance(stored.key)) return add_value(values, contract, key, value);
  for (const Json& item : optional_field(field(value, "contract_instance"), "storage")) {
    const Bytes item_key = xdr::from_json("ScVal", field(item, "key"));
    add_value(values, contract, describe_data_key(item_key, Storage::instance), field(item, "val"));
  }
}

}  // namespace

Trace with_spans(Trace trace, SpanOptions options) {
  Profile& saved = trace.profile;
  if (saved.spans.kept.size() > options.most) {
    saved.spans.left_out += saved.spans.kept.size() - options.most;
    saved.spans.kept.resize(options.most);
  }
  if (!trace.invocation || !saved.spans.kept.empty() ||
      saved.run.fidelity == Fidelity::incomplete || saved.run.cost.cpu == 0)
    return trace;
  const std::uint64_t max_fuel = saved.run.cut_short ? guest_fuel(saved).billed : UINT64_MAX;
  Profile again =
      replay(*trace.invocation, record(*trace.invocation, Detail::values),
             {.max_fuel = max_fuel, .spans = options}, trace.contract_names, trace.symbols);
  if (again.tree.nodes() == saved.tree.nodes()) {
    saved.spans = std::move(again.spans);
  } else {
    saved.run.notes.emplace_back(
        "Single calls are not shown, because running the trace again did not give its saved tree. "
        "`soroprof debug TRACE --generate-trace` saves it afresh.");
  }
  return trace;
}

StoredValues stored_values(const Trace& trace) {
  StoredValues values;
  if (!trace.invocation) return values;
  const KeyNames keys(*trace.invocation);
  for (const FootprintEntry& stored : trace.invocation->footprint) {
    if (stored.writable && !stored.entry.empty() &&
        xdr::key_type(stored.key) == xdr::EntryType::contract_data) {
      add_entry(values, stored, keys);
    }
  }
  return values;
}

}  // namespace soroprof
