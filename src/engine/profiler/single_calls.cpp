#include "engine/profiler/single_calls.h"

#include "engine/host/keys.h"
#include "engine/replay/replay.h"
#include "query/functions.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

void add_entry(StoredValues& values, const LedgerEntry& stored) {
  const StorageKey key = storage_key_of(stored.key);
  const Value value = xdr::decode<xdr::DataEntry>(stored.entry).value;
  values[key] = describe_value(value);
  if (!value.is(ValueKind::instance)) return;
  for (const MapEntry& item : value.entries)
    values[{KeyKind::instance_value, key.contract, xdr::encode(item.key)}] =
        describe_value(item.value);
}

}  // namespace

ProfiledCall with_spans(ProfiledCall trace, SpanOptions options) {
  RawProfile& saved = trace.profile;
  if (saved.spans.kept.size() > options.most) {
    saved.spans.left_out += saved.spans.kept.size() - options.most;
    saved.spans.kept.resize(options.most);
  }
  if (!trace.input || !saved.spans.kept.empty() || saved.run.fidelity == Fidelity::incomplete ||
      saved.run.cost.cpu == 0)
    return trace;
  const std::uint64_t max_fuel = saved.run.cut_short ? guest_fuel(saved).billed : UINT64_MAX;
  const Invocation& invocation = trace.input->invocation;
  RawProfile again = replay(invocation, record(invocation, Detail::values),
                            {.max_fuel = max_fuel, .spans = options}, trace.input->symbols);
  if (again.tree.nodes() == saved.tree.nodes()) {
    saved.spans = std::move(again.spans);
    saved.tree =
        std::move(again.tree);  // An older trace knows some of its keys only by their text.
  } else {
    saved.run.notes.push_back(diagnostic(note::calls_not_shown));
  }
  return trace;
}

StoredValues stored_values(const ProfiledCall& trace) {
  StoredValues values;
  if (!trace.input) return values;

  for (const LedgerEntry& stored : trace.input->invocation.footprint) {
    if (stored.writable && !stored.entry.empty() &&
        xdr::key_type(stored.key) == xdr::EntryType::contract_data) {
      add_entry(values, stored);
    }
  }
  return values;
}

}  // namespace soroprof
