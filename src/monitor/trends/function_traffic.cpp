#include "monitor/trends/function_traffic.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

namespace soroprof {
namespace {

constexpr double least_share_of_itself = 0.10;
constexpr double least_share_of_call = 0.01;

std::uint64_t cpu_in(const FunctionTable& table, StoredId tree, std::size_t function) {
  std::uint64_t cpu = 0;
  for (const FunctionShare& share : table.by_tree.at(tree)) {
    if (share.function == function || table.functions[share.function].whole == function)
      cpu += share.cpu;
  }
  return cpu;
}

// Visits each replayed kind of call, with its slice and what the function cost in it.
void for_each_cost(const Slices& slices, const FunctionTable& table, std::size_t function,
                   const auto& visit) {
  std::unordered_map<StoredId, std::uint64_t> by_tree;
  for (const TrafficSlice* slice : slices) {
    if (!slice->series->replayed) continue;
    for (const CallKind& kind : slice->tally.kinds) {
      const auto [known, added] = by_tree.try_emplace(kind.tree);
      if (added) known->second = cpu_in(table, kind.tree, function);
      visit(*slice, kind, known->second);
    }
  }
}

// The contracts whose builds have symbols of different detail. Each of their functions would seem
// to have changed, so they are compared by their Wasm as a whole.
std::set<std::string> unevenly_named(const Slices& before, const Slices& after,
                                     const FunctionTable& table) {
  std::map<std::string, Naming> seen;
  std::set<std::string> uneven;
  std::set<StoredId> visited;
  for (const Slices* side : {&before, &after}) {
    for (const TrafficSlice* slice : *side) {
      if (!slice->series->replayed || !visited.insert(slice->series_id).second) continue;
      for (const auto& [contract, wasm] : slice->series->code) {
        const auto naming = table.naming.find(wasm);
        if (naming == table.naming.end()) continue;
        if (seen.emplace(contract, naming->second).first->second != naming->second)
          uneven.insert(contract);
      }
    }
  }
  return uneven;
}

struct Side {
  std::map<std::size_t, Moments> functions;
  Moments total;

  Side(const Slices& slices, const FunctionTable& table, const std::set<std::string>& as_wholes) {
    for (const auto& [tree, count] : tree_counts(slices)) {
      std::map<std::size_t, std::uint64_t> wholes;
      std::uint64_t cpu = 0;
      for (const FunctionShare& share : table.by_tree.at(tree)) {
        const TrackedFunction& function = table.functions[share.function];
        cpu += share.cpu;
        if (as_wholes.contains(function.contract)) {
          wholes[function.whole] += share.cpu;
        } else {
          functions[share.function].add(share.cpu, count);
        }
      }
      for (const auto& [whole, own] : wholes) functions[whole].add(own, count);
      total.add(cpu, count);
    }
  }

  Moments of(std::size_t function) {
    return {total.count, functions[function].sum, functions[function].squares};
  }
};

}  // namespace

std::vector<SlowFunction> slowest_functions(const Slices& slices, const FunctionTable& table,
                                            std::size_t most) {
  std::vector<std::vector<CountedValue>> values(table.functions.size());
  std::vector<std::vector<FunctionCaller>> callers(table.functions.size());
  std::vector<std::uint64_t> totals(table.functions.size());
  const auto entries = by_entry_point(slices);
  for (const auto& [entry, own] : entries) {
    std::unordered_map<std::size_t, CountedValue> sums;
    for (const auto& [tree, count] : tree_counts(own)) {
      for (const auto& [function, cpu] : table.by_tree.at(tree)) {
        values[function].push_back({cpu, count});
        totals[function] += cpu * count;
        sums[function].value += cpu * count;
        sums[function].count += count;
      }
    }
    for (const auto& [function, sum] : sums)
      callers[function].push_back({entry, sum.count, sum.value});
  }
  std::vector<std::size_t> order(totals.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t function) { return totals[function] == 0; });
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::tie(totals[b], table.functions[a].name) <
           std::tie(totals[a], table.functions[b].name);
  });
  order.resize(std::min(order.size(), most));

  std::vector<SlowFunction> slowest;
  for (const std::size_t function : order) {
    SlowFunction& slow = slowest.emplace_back(SlowFunction{
        function, percentiles_of(std::move(values[function])), std::move(callers[function])});
    std::ranges::stable_sort(slow.callers, std::greater(), &FunctionCaller::cpu);
    slow.example = example_call(entries.at(slow.callers.front().entry), table, function,
                                static_cast<double>(slow.cpu.p95));
  }
  return slowest;
}

std::vector<FunctionChange> function_changes(const Slices& before, const Slices& after,
                                             const FunctionTable& table) {
  const std::set<std::string> as_wholes = unevenly_named(before, after, table);
  Side earlier(before, table, as_wholes);
  Side later(after, table, as_wholes);
  if (earlier.total.count == 0 || later.total.count == 0) return {};
  std::set<std::size_t> functions;
  for (const Side* side : {&earlier, &later}) {
    for (const auto& [function, cpu] : side->functions) functions.insert(function);
  }
  std::vector<FunctionChange> changes;
  for (const std::size_t function : functions) {
    FunctionChange& change =
        changes.emplace_back(FunctionChange{function, earlier.of(function), later.of(function)});
    change.significant =
        moved_by(change.before, change.after, least_share_of_itself) &&
        std::abs(change.difference()) >= least_share_of_call * earlier.total.mean() &&
        stand_apart(change.before, change.after, errors_for_a_change);
  }
  std::ranges::stable_sort(changes, std::greater(), [](const FunctionChange& change) {
    return std::abs(change.difference());
  });
  return changes;
}

std::map<std::uint64_t, std::uint64_t> function_means(const Slices& slices,
                                                      const FunctionTable& table,
                                                      std::size_t function, std::uint64_t width) {
  std::map<std::uint64_t, Moments> buckets;
  for_each_cost(slices, table, function, [&](const auto& slice, const auto& kind, auto cost) {
    buckets[slice.tally.first / width * width].add(cost, kind.count);
  });
  std::map<std::uint64_t, std::uint64_t> means;
  for (const auto& [start, cpu] : buckets) means[start] = cpu.rounded_mean();
  return means;
}

StoredId example_call(const Slices& slices, const FunctionTable& table, std::size_t function,
                      double cpu) {
  double least = std::numeric_limits<double>::infinity();
  StoredId best = 0;
  for_each_cost(slices, table, function, [&](const auto& /*slice*/, const auto& kind, auto cost) {
    // A call with a trace is preferred, even if its cost is a tenth further off.
    const double distance =
        std::abs(static_cast<double>(cost) - cpu) + (kind.example_has_trace ? 0 : cpu / 10 + 1);
    if (distance > least || kind.example == 0) return;
    least = distance;
    best = kind.example;
  });
  return best;
}

}  // namespace soroprof
