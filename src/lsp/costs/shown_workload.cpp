#include "lsp/costs/shown_workload.h"

#include "base/crypto.h"
#include "engine/host/host_files.h"
#include "engine/profiler/listings.h"
#include "engine/profiler/naming.h"
#include "formats/render/render.h"
#include "formats/trace/trace.h"
#include "monitor/store/schema.h"
#include "monitor/store/store_reader.h"

namespace soroprof {
namespace {

constexpr std::uint64_t days_of_traffic = 7;

// The workspace's builds as they are now, with their lines.
class CurrentCode {
 public:
  explicit CurrentCode(SourceCostsBuilder& builder) : builder_(builder) {}

  void add(const Bytes& wasm) {
    const std::string hash = to_hex(sha256(wasm));
    builder_.add_current({hash});
    builder_.add_code(hash, tables_[hash] = symbols_of(wasm, default_protocol, finder_));
  }

  void build(const SourceCostsRequest& request) {
    CrateOptions crate = request.choice().build.for_crate(request.folder);
    crate.whole_workspace = true;
    for (const BuiltContract& built : build_crates(crate)) add(built.wasm);
  }

  [[nodiscard]] const Symbols& tables() const { return tables_; }

  // For code of the past. It has today's lines if it is today's build, and otherwise its own lines
  // in today's files. Empty if it is of no crate of the workspace.
  [[nodiscard]] std::optional<SymbolTable> table_for(const std::string& wasm,
                                                     SymbolTable stored) const {
    if (tables_.contains(wasm)) return tables_.at(wasm);
    for (const auto& [hash, table] : tables_) {
      if (table.crate != stored.crate) continue;
      std::tie(stored.workspace, stored.workspace_is_ours) =
          std::tie(table.workspace, table.workspace_is_ours);
      return stored;
    }
    return std::nullopt;
  }

 private:
  SourceCostsBuilder& builder_;
  SymbolFinder finder_;
  Symbols tables_;
};

void add_shown_call(SourceWorkload& workload, const ProfiledCall& call, bool may_fail) {
  const std::string name = printable(call.profile.run.name);
  require_tree(call.profile.run);
  const Profile profile = view_call(call, {});
  if (workload.builder.add({name, profile, call.symbols(), may_fail}))
    workload.pages[name] = [call] { return render_call(call, {}, format_named("html")); };
}

void show_local_calls(SourceWorkload& shown, const WorkloadChoice& choice) {
  Workload* workload = (shown.loaded = open_workload(choice)).get();
  workload->options.measures_constructors = true;
  tell(choice.scenario ? "Building" : "Running the tests");
  workload->load();
  CurrentCode current(shown.builder);
  for (const WorkloadContract& contract : workload->contracts) {
    if (!contract.file) current.add(contract.wasm);
  }
  shown.suite = workload->path;
  shown.measured = aggregate(*workload, {Depth::evidence},
                             in_order([&](const WorkloadCall& call, const CallResult& result) {
                               if (!workload->has_many_calls) tell("Measuring " + call.name);
                               add_shown_call(shown, result.call, !result.fails_unasked);
                             }));
  for (const std::string& failure : shown.measured.failures) {
    if (choice.scenario) {
      shown.builder.add_finding(*choice.scenario,
                                {.kind = "expectation", .message = printable(failure)});
    } else if (shown.measured.calls.empty()) {
      throw Error(failure, "Cargo's message is above.");
    } else {
      warn(failure);
    }
  }
  for (const Unknown& unknown : shown.measured.unknowns.all()) {
    if (!unknown.is_accepted) warn(unknown.reason + ". " + unknown.remedy);
  }
}

void show_trace(SourceWorkload& workload, const SourceCostsRequest& request) {
  ProfiledCall call = read_trace(request.trace.value());
  CurrentCode current(workload.builder);
  current.build(request);
  bool is_ours = false;
  for (const auto& [wasm, stored] : Symbols(call.symbols())) {
    const std::optional<SymbolTable> table = current.table_for(wasm, stored);
    is_ours = is_ours || table;
    call.input.value().symbols[wasm] = table.value_or(stored);
    if (!table) call.input.value().symbols[wasm].workspace.clear();
  }
  if (!is_ours)
    throw Error(request.trace->string() + " runs no contract of this workspace",
                "Check out the source of the build that it ran, or choose another trace.");
  add_shown_call(workload, call, false);
}

// One build for each crate, since the lines of two do not match: today's if it has traffic, and
// otherwise the one that ran last.
Symbols builds_to_show(StoreCatalog& catalog, const Slices& slices, const CurrentCode& current) {
  std::map<std::string, std::uint64_t> last_run;
  for (const TrafficSlice* slice : slices) {
    for (const auto& [contract, wasm] : slice->series->code)
      last_run[wasm] = std::max(last_run[wasm], slice->tally.last);
  }
  std::map<std::string, std::tuple<bool, std::uint64_t, std::string>> by_crate;
  for (const auto& [wasm, time] : last_run) {
    const Symbols& stored = catalog.load_symbols(wasm);
    const auto table =
        current.table_for(wasm, stored.contains(wasm) ? stored.at(wasm) : SymbolTable());
    if (!table) continue;
    catalog.use_symbols(wasm, *table);
    by_crate[table->crate] =
        std::max(by_crate[table->crate], {current.tables().contains(wasm), time, wasm});
  }
  Symbols shown;
  for (const auto& [crate, best] : by_crate)
    shown[std::get<2>(best)] = catalog.symbols().at(std::get<2>(best));
  return shown;
}

// The fee of all those calls, and the nearest that one came to each limit.
Bill bill_of_traffic(const Slices& slices) {
  Bill bill;
  if (const TrafficSummary summary = summarize_traffic(slices);
      summary.calls_with_fee == summary.calls)
    bill.fee = {.non_refundable = summary.fee};
  for (const TrafficSlice* slice : slices) {
    for (std::size_t i = 0; i < watched_limits.size(); ++i)
      bill.limits.push_back({watched_limits.at(i), slice->tally.peaks.at(i), std::nullopt,
                             slice->series->allowed.at(i)});
  }
  return bill;
}

void show_traffic(SourceWorkload& workload, StoreReader& reader, const CurrentCode& current) {
  const std::vector<Traffic> by_network = reader.recent_traffic({}, days_of_traffic);
  Slices slices;
  for (const Traffic& traffic : by_network) append(slices, successes(traffic.all()));
  const Symbols shown = builds_to_show(reader.catalog(), slices, current);
  std::erase_if(slices, [&](const TrafficSlice* slice) {
    return !slice->series->replayed ||
           std::ranges::none_of(slice->series->code,
                                [&](const auto& code) { return shown.contains(code.second); });
  });
  if (slices.empty())
    throw Error("the store's last week has no profiled call to a contract of this workspace",
                "Check out the source that is deployed, or ingest with its symbols.");
  std::set<std::string> names;
  for (const auto& [entry, calls] : by_entry_point(slices)) {
    std::string name = reader.catalog().label_of(entry);
    if (!names.insert(name).second) name += " on " + entry.network;
    Profile sum = reader.trees().sum(tree_counts(calls));
    sum.is_sum = true;
    sum.run.name = sum.run.call = name;
    sum.run.network = "the sum of " + counted(sum.tree[NodeId::root].calls, "call", "calls");
    workload.pages[name] = [sum, shown] {
      return to_page(sum, cpu_metric(), {source_listings(sum, shown, SourceFor::page)});
    };
    sum.bill = bill_of_traffic(calls);
    workload.builder.add({name, sum, shown});
  }
}

}  // namespace

SourceWorkload run_workload(const SourceCostsRequest& request) {
  request.require_one_meaning();
  SourceWorkload workload;
  if (request.trace) {
    show_trace(workload, request);
  } else if (request.store) {
    const auto database = open_store(*request.store, DatabaseAccess::read);
    CurrentCode current(workload.builder);
    current.build(request);
    StoreReader reader(*database);
    reader.read([&] { show_traffic(workload, reader, current); });
  } else {
    show_local_calls(workload, request.choice());
  }
  return workload;
}

}  // namespace soroprof
