#include "monitor/web/stored_profile.h"

#include "base/text.h"
#include "engine/profiler/profiler.h"
#include "monitor/store/code.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

void add_symbols_of(const std::string& wasm, StoreCatalog& catalog, Symbols& symbols) {
  if (symbols.contains(wasm)) return;
  const Symbols& known = catalog.load_symbols(wasm);
  if (const auto table = known.find(wasm); table != known.end()) symbols.insert(*table);
}

StoredProfile sum_of(StoreReader& reader, const TreeCounts& trees) {
  StoredProfile sum{reader.trees().sum(trees)};
  for (const Frame& frame : sum.named.tree.frames())
    add_symbols_of(frame.wasm, reader.catalog(), sum.symbols);
  return sum;
}

}  // namespace

StoredProfile summed_profile(StoreReader& reader, const Slices& slices, const std::string& title) {
  StoredProfile sum = sum_of(reader, tree_counts(slices));
  RunInfo& run = sum.named.run;
  run.name = "profiles";
  run.call = title;
  run.network = "the sum of " + counted(sum.named.tree[NodeId::root].calls, "call", "calls");
  return sum;
}

void add_report(Profile& of_tree, const StoredEvent& event) {
  const bool folded = of_tree.run.folded;
  of_tree.run = event.report.run;
  of_tree.run.folded = folded;
  of_tree.bill = event.report.bill;
}

StoredProfile profile_of_event(StoreReader& reader, const StoredEvent& event) {
  StoredProfile profile = event.tree == 0 ? StoredProfile() : sum_of(reader, {{event.tree, 1}});
  add_report(profile.named, event);
  return profile;
}

std::optional<StoredProfile> rerun_event(StoreReader& reader, const StoredEvent& event,
                                         SpanOptions spans) {
  const RunInfo& stored = event.report.run;
  auto input = stored_trace(reader.database(), event.id, stored);
  if (!input) return std::nullopt;
  for (const LedgerEntry& entry : input->invocation.footprint) {
    if (xdr::is_code(entry.key))
      add_symbols_of(to_hex(xdr::hash_in(entry.key)), reader.catalog(), input->symbols);
  }
  for (const auto& [contract, wasm] : event.series->code)
    input->names[contract] = reader.catalog().labels().contract_label(contract).name;
  ProfiledCall again = Profiler({.spans = spans}).profile(std::move(*input));
  RunInfo& run = again.profile.run;
  if (run.cost != stored.cost || run.fidelity != stored.fidelity) return std::nullopt;
  run.ledger = stored.ledger;
  run.close_time = stored.close_time;
  return StoredProfile{profile_of(again), again.symbols(), std::move(again)};
}

}  // namespace soroprof
