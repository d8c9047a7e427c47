#include "monitor/web/traffic_json.h"

#include <algorithm>
#include <set>

#include "base/json.h"
#include "monitor/alerts/alerts.h"
#include "monitor/trends/headroom.h"
#include "monitor/trends/trends.h"

namespace soroprof {
namespace {

Json entry_json(const EntryPoint& entry, const StoreCatalog& catalog) {
  return {{"network", entry.network},
          {"call", entry.key()},
          {"contract", or_null(entry.contract)},
          {"function", entry.function},
          {"label", catalog.label_of(entry)}};
}

Json function_json(const TrackedFunction& function, const StoreCatalog& catalog) {
  const bool has_contract = !function.contract.empty();
  return {{"name", function.kind == FrameKind::contract ? function_label(function, catalog)
                                                        : function.name},
          {"kind", name_of(function.kind)},
          {"contract", or_null(function.contract)},
          {"contract_name", has_contract ? Json(catalog.name_of(function.contract)) : Json()},
          {"definition", or_null(function.definition)}};
}

Json cpu_json(const Percentiles& cpu) {
  if (cpu.count == 0) return {};
  return {{"count", cpu.count}, {"total", cpu.total}, {"p50", cpu.p50}, {"p75", cpu.p75},
          {"p95", cpu.p95},     {"p99", cpu.p99},     {"max", cpu.max}};
}

Json summary_json(const Slices& slices, const TrafficSummary& summary) {
  const auto peak = tightest_limit(slices);
  return {{"count", summary.calls},
          {"failed", summary.failed},
          {"replayed", summary.replayed},
          {"cpu", cpu_json(summary.cpu)},
          {"fee", summary.calls_with_fee == 0
                      ? Json()
                      : Json{{"count", summary.calls_with_fee}, {"total", summary.fee}}},
          {"tightest_limit", peak ? Json{{"name", name_of(watched_limits.at(peak->limit))},
                                         {"label", label_of(watched_limits.at(peak->limit))},
                                         {"used", peak->used},
                                         {"allowed", peak->allowed}}
                                  : Json()}};
}

Json summary_json(const Slices& slices) { return summary_json(slices, summarize_traffic(slices)); }

// Sorts the items by their weights, the largest first, and keeps the first `limit`.
void keep_heaviest(auto& items, std::size_t limit, const auto& weight) {
  std::ranges::stable_sort(items, std::greater(), weight);
  items.resize(std::min(items.size(), limit));
}

Json side_json(const Slices& slices, const Moments& cpu, const FunctionTable& table,
               std::size_t function) {
  return {{"count", static_cast<std::uint64_t>(cpu.count)},
          {"mean", cpu.rounded_mean()},
          {"example", example_call(slices, table, function, cpu.mean())}};
}

Json cause_json(const CostShift& shift) {
  return {{"kind", shift_cause_names.at(index_of(shift.cause))},
          {"evidence", shift.evidence},
          {"contract", or_null(shift.contract)}};
}

// Functions are known only for the calls that have a profile.
Json coverage_json(StoreReader& reader, const Slices& slices) {
  Slices without = slices;
  std::erase_if(without, [](const TrafficSlice* slice) { return slice->series->replayed; });
  const TrafficSummary rest = summarize_traffic(without);
  const std::uint64_t cpu = summarize_traffic(slices).cpu.total;
  CallKind costliest;
  for (const TrafficSlice* slice : without) {
    for (const CallKind& kind : slice->tally.kinds) {
      if (kind.cpu * kind.count > costliest.cpu * costliest.count) costliest = kind;
    }
  }
  const auto example = find_event(reader.catalog(), costliest.example);
  return {{"cpu", cpu},
          {"profiled_cpu", cpu - rest.cpu.total},
          {"without_profile", rest.calls},
          {"example", example ? Json(example->id) : Json()},
          {"cause", example ? or_null(example->report.run.cause) : Json()}};
}

struct FunctionShift {
  const EntryPoint* entry = nullptr;
  const Slices* calls = nullptr;
  std::shared_ptr<const CostShift> shift;
  FunctionChange change;

  [[nodiscard]] double size() const { return std::abs(change.difference()); }
};

Json function_shifts_json(std::vector<FunctionShift> found, std::size_t limit,
                          const FunctionTable& table, const StoreCatalog& catalog,
                          std::uint64_t width) {
  keep_heaviest(found, limit, &FunctionShift::size);
  Json items = Json::array();
  for (const auto& [entry, calls, shift, change] : found) {
    items.push_back({{"function", function_json(table.functions[change.function], catalog)},
                     {"transaction", entry_json(*entry, catalog)},
                     {"time", shift->time},
                     {"cause", cause_json(*shift)},
                     {"before", side_json(shift->before, change.before, table, change.function)},
                     {"after", side_json(shift->after, change.after, table, change.function)},
                     {"means", function_means(successes(*calls), table, change.function, width)}});
  }
  return items;
}

}  // namespace

Json store_json(StoreReader& reader) {
  const StoreCatalog& catalog = reader.catalog();
  std::set<std::pair<std::string, std::string>> contracts;
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> times;  // By release.
  const Traffic traffic = reader.traffic({});
  const std::uint64_t calls = traffic.calls();
  for (const TrafficSlice& slice : traffic.slices) {
    if (slice.series->release.empty()) continue;
    auto& [first, last] = times.try_emplace(slice.series->release, UINT64_MAX, 0).first->second;
    first = std::min(first, slice.tally.first);
    last = std::max(last, slice.tally.last);
  }
  for (const auto& [id, series] : catalog.series()) {
    for (const auto& [address, wasm] : series->code)
      contracts.emplace(catalog.name_of(address), address);
  }
  Json json{{"format", "soroprof-api"},
            {"version", 1},
            {"count", calls},
            {"first", calls == 0 ? Json() : Json(catalog.first_time())},
            {"last", calls == 0 ? Json() : Json(catalog.last_time())},
            {"networks", catalog.networks()},
            {"latest", Json::object()},
            {"contracts", Json::array()},
            {"releases", Json::array()}};
  for (const std::string& network : catalog.networks())
    json["latest"][network] = catalog.latest_time(network);
  for (const auto& [name, address] : contracts)
    json["contracts"].push_back({{"address", address}, {"name", name}});
  std::multimap<std::uint64_t, Json> releases;
  for (const auto& [name, span] : times)
    releases.emplace(span.first,
                     Json{{"name", name}, {"first", span.first}, {"last", span.second}});
  for (const auto& [first, release] : releases) json["releases"].push_back(release);
  return json;
}

Json transactions_json(StoreReader& reader, const Traffic& traffic, std::size_t limit) {
  const auto entries = by_entry_point(traffic.all());
  auto rows = mapped(
      entries, [](const auto& it) { return std::pair(&it.first, summarize_traffic(it.second)); });
  keep_heaviest(rows, limit, [](const auto& row) { return row.second.cpu.total; });
  Json items = Json::array();
  for (const auto& [entry, summary] : rows) {
    items.push_back(entry_json(*entry, reader.catalog()));
    items.back().update(summary_json(entries.at(*entry), summary));
  }
  return {{"total", entries.size()}, {"all", summary_json(traffic.all())}, {"items", items}};
}

Json percentiles_json(const Traffic& traffic) {
  Json buckets = Json::array();
  for (const auto& [start, slices] : by_bucket(traffic.all(), traffic.width)) {
    const TrafficSummary summary = summarize_traffic(slices);
    buckets.push_back({{"start", start},
                       {"count", summary.calls},
                       {"failed", summary.failed},
                       {"cpu", cpu_json(summary.cpu)}});
  }
  return {{"from", traffic.from}, {"to", traffic.to}, {"width", traffic.width}, {"items", buckets}};
}

Json functions_json(StoreReader& reader, const Traffic& traffic, std::size_t limit) {
  constexpr std::size_t most_callers = 5;
  const Slices slices = traffic.all();
  const FunctionTable& table = reader.trees().functions(tree_counts(slices));
  Json items = Json::array();
  for (const SlowFunction& slow : slowest_functions(slices, table, limit)) {
    Json callers = Json::array();
    for (const FunctionCaller& caller : slow.callers) {
      if (callers.size() == most_callers) break;
      callers.push_back(entry_json(caller.entry, reader.catalog()));
      callers.back().update({{"count", caller.calls}, {"cpu", caller.cpu}});
    }
    items.push_back(function_json(table.functions[slow.function], reader.catalog()));
    items.back().update({{"cpu", cpu_json(slow.cpu)},
                         {"example", slow.example},
                         {"transaction_count", slow.callers.size()},
                         {"transactions", callers}});
  }
  return {{"items", items}, {"coverage", coverage_json(reader, slices)}};
}

Json trends_json(StoreReader& reader, const Traffic& traffic, std::size_t limit) {
  const auto entries = by_entry_point(traffic.all());
  std::vector<FunctionShift> shifts;
  TreeCounts trees;
  Json transactions = Json::array();
  for (const auto& [entry, slices] : entries) {
    if (entry.contract.empty()) continue;
    const std::vector<CostShift> own = find_shifts(slices, traffic.width);
    if (!own.empty()) trees.merge(tree_counts(slices));
    for (const CostShift& shift : own) {
      shifts.push_back({&entry, &slices, std::make_shared<CostShift>(shift)});
      if (!shift.significant) continue;
      transactions.push_back({{"transaction", entry_json(entry, reader.catalog())},
                              {"time", shift.time},
                              {"cause", cause_json(shift)},
                              {"before", shift.cpu_before.rounded_mean()},
                              {"after", shift.cpu_after.rounded_mean()},
                              {"ongoing", shift.ongoing}});
    }
  }
  const FunctionTable& table = reader.trees().functions(trees);
  std::vector<FunctionShift> regressed;
  std::vector<FunctionShift> improved;
  for (FunctionShift& it : shifts) {
    for (const FunctionChange& change :
         function_changes(it.shift->before, it.shift->after, table)) {
      it.change = change;
      if (change.significant) (change.difference() > 0 ? regressed : improved).push_back(it);
    }
  }
  const StoreCatalog& catalog = reader.catalog();
  return {{"regressed", function_shifts_json(regressed, limit, table, catalog, traffic.width)},
          {"improved", function_shifts_json(improved, limit, table, catalog, traffic.width)},
          {"transactions", transactions}};
}

Json comparison_json(StoreReader& reader, const Traffic& base, const Traffic& head,
                     std::size_t limit) {
  auto before = by_entry_point(base.all());
  auto after = by_entry_point(head.all());
  for (const auto& [entry, slices] : before) after[entry];
  TreeCounts trees = tree_counts(base.all());
  trees.merge(tree_counts(head.all()));
  const FunctionTable& table = reader.trees().functions(trees);

  // By their change, and then by their CPU.
  std::vector<std::pair<std::pair<double, std::uint64_t>, Json>> transactions;
  std::vector<FunctionShift> changes;
  for (const auto& [entry, later] : after) {
    const Slices& earlier = before[entry];
    const Percentiles was = summarize_traffic(successes(earlier)).cpu;
    const Percentiles is = summarize_traffic(successes(later)).cpu;
    const auto mean = [](const Percentiles& cpu) {
      return static_cast<double>(cpu.total) / static_cast<double>(cpu.count);
    };
    Json row = entry_json(entry, reader.catalog());
    row["base"] = summary_json(earlier);
    row["head"] = summary_json(later);
    row["base"]["success_cpu"] = cpu_json(was);
    row["head"]["success_cpu"] = cpu_json(is);
    const double difference = was.count == 0 || is.count == 0 ? 0 : std::abs(mean(is) - mean(was));
    transactions.emplace_back(std::pair(difference, was.total + is.total), std::move(row));
    for (const auto& change : function_changes(successes(earlier), successes(later), table)) {
      if (change.before.rounded_mean() != change.after.rounded_mean())
        changes.push_back({.entry = &entry, .change = change});
    }
  }
  Json json{{"transactions", Json::array()},
            {"functions", Json::array()},
            {"total_transactions", transactions.size()},
            {"total_functions", changes.size()}};
  keep_heaviest(transactions, limit, [](const auto& it) { return it.first; });
  keep_heaviest(changes, limit, &FunctionShift::size);
  for (const auto& [weight, row] : transactions) json["transactions"].push_back(row);
  for (const auto& [entry, calls, shift, change] : changes) {
    json["functions"].push_back(
        {{"function", function_json(table.functions[change.function], reader.catalog())},
         {"transaction", entry_json(*entry, reader.catalog())},
         {"significant", change.significant},
         {"before", side_json(successes(before[*entry]), change.before, table, change.function)},
         {"after", side_json(successes(after[*entry]), change.after, table, change.function)}});
  }
  return json;
}

}  // namespace soroprof
